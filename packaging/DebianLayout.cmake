# Script for CPack: turns the installed tree into the form that Debian's policy asks for.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
set(doc "${share}/doc/accelscope")

# Debian's zsh leaves site-functions to the administrator.
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")

file(REMOVE "${doc}/LICENSE")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/copyright" DESTINATION "${doc}")
foreach(package IN LISTS CPACK_ACCELSCOPE_COMPILED_IN)
    file(COPY_FILE "/usr/share/doc/${package}/copyright" "${doc}/copyright.${package}")
endforeach()

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${doc}/changelog" "accelscope (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Built from the sources, whose history is in git.
    'accelscope --version' gives the commit.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}
")

file(GLOB pages "${share}/man/man1/*.1")
execute_process(COMMAND gzip -9n ${pages} "${doc}/changelog" COMMAND_ERROR_IS_FATAL ANY)
file(GLOB written "${doc}/copyright*" "${doc}/changelog.gz")
file(CHMOD ${written} PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
