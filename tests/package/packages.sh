#!/usr/bin/env bash
# The .deb and the tarball each work from wherever they are unpacked, for any user.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
needs dpkg-deb dpkg-shlibdeps file objdump setpriv
build=$1 libxml2=$2

exits 0 cpack --config "$build/CPackConfig.cmake" -B packages
mkdir 'a tarball'
tar -xf packages/*.tar.gz -C 'a tarball' --strip-components=1
dpkg-deb --extract packages/*.deb deb
exits 0 dpkg-deb --field packages/*.deb Depends
holds libvulkan1
holds libxml2

# Workers must not hold a C++ runtime before their driver loads its own.
exits 0 objdump --private-headers deb/usr/bin/handoff
holds libvulkan.so.1
lacks libxml2
lacks libstdc++
mkdir damaged
touch "damaged/$libxml2"
LD_LIBRARY_PATH=damaged exits 2 deb/usr/bin/handoff report "$fixture" --junit junit.xml
holds 'needs libxml2'

unprivileged=()
((EUID != 0)) || unprivileged=(setpriv --reuid=65534 --regid=65534 --clear-groups)
chmod 777 .
# The chosen driver may be listed in a folder that only this user can read.
if [[ -d ${OCL_ICD_VENDORS-} ]]; then
    cp -rL "$OCL_ICD_VENDORS" vendors
    OCL_ICD_VENDORS=$scratch/vendors/
fi

for prefix in 'a tarball' deb/usr; do
    [[ -s $prefix/share/man/man1/handoff.1.gz && -s $prefix/share/doc/handoff/ci.md &&
        -s $prefix/share/bash-completion/completions/handoff ]] || fail "$prefix lacks a file"
    ln -sf "$prefix/bin/handoff" link
    HOME=$scratch exits 0 "${unprivileged[@]}" ./link run --reference \
        'interop.*.buffer.opaque_fd.one_way.third_exports'
    holds 'emulated: 4 pass'

    # So those were this copy's layers, and not the build's.
    rm -r "${prefix:?}/lib/handoff"
    exits 2 ./link run --reference 'interop.*'
done
