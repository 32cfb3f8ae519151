include(../report/Script.cmake)

handoff_script_test(package_manual manual.sh)
handoff_script_test(package_packages packages.sh ${PROJECT_BINARY_DIR} ${libxml2_soname})
