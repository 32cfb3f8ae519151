include(../report/Script.cmake)

handoff_script_test(package_manual manual.sh)
# A sanitized build is not for packaging.
if(NOT HANDOFF_SANITIZE)
    handoff_script_test(package_packages packages.sh ${PROJECT_BINARY_DIR})
endif()
