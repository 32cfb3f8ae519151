# Installation, and `cpack` for a .deb and a tarball. The program and the layers are
# installed where they are defined.

configure_file(packaging/handoff.1.in handoff.1 @ONLY)
file(ARCHIVE_CREATE OUTPUT ${PROJECT_BINARY_DIR}/handoff.1.gz PATHS ${PROJECT_BINARY_DIR}/handoff.1
    FORMAT raw COMPRESSION GZip)
install(FILES ${PROJECT_BINARY_DIR}/handoff.1.gz DESTINATION share/man/man1)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions
    RENAME handoff)
install(FILES LICENSE DESTINATION share/doc/handoff RENAME copyright)
install(DIRECTORY docs/ DESTINATION share/doc/handoff)
install(DIRECTORY expectations DESTINATION share/handoff)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The handoff project")
set(CPACK_PACKAGE_DESCRIPTION "Checks whether a buffer, an image or a signal really passes from one
process to another, and says which rule a driver broke when it does not.")
set(CPACK_PACKAGE_FILE_NAME handoff-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps does not see a library that is loaded by name.
string(REGEX REPLACE "\\.so\\.2$" "" libxml2_package ${libxml2_soname})
string(REPLACE .so. - CPACK_DEBIAN_PACKAGE_DEPENDS ${libxml2_package})
# --reference needs the first two, and --validate the third.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd, mesa-vulkan-drivers, vulkan-validationlayers")
include(CPack)
