# The man pages, whose lists come from the programs' own help; the docs; the completions.

function(mlcc_man_page name section program)
  set(template ${PROJECT_SOURCE_DIR}/integration/man/${name}.${section}.in)
  set(fill ${PROJECT_SOURCE_DIR}/integration/man/fill)
  set(folder share/man/man${section})
  set(page ${PROJECT_BINARY_DIR}/${folder}/${name}.${section}.gz)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_custom_command(OUTPUT ${page}
    COMMAND sh ${fill} $<TARGET_FILE:${program}> ${template} ${page}
    DEPENDS ${program} ${template} ${fill} VERBATIM)
  add_custom_target(man_${name} ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION ${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING AND NOT MLCC_SANITIZE)
  mlcc_man_page(mlcc 1 mlcc-tool)
  mlcc_man_page(mlcc.conf 5 mlcc-tool)
  foreach(name IN LISTS wrapper_links)
    file(CREATE_LINK mlcc.1.gz ${PROJECT_BINARY_DIR}/share/man/man1/${name}.1.gz SYMBOLIC)
    install(FILES ${PROJECT_BINARY_DIR}/share/man/man1/${name}.1.gz DESTINATION share/man/man1)
  endforeach()
  if(TARGET mlcc-retrain)
    mlcc_man_page(mlcc-retrain 1 mlcc-retrain)
  endif()
endif()

install(FILES README.md CHANGELOG.md DESTINATION share/doc/mlcc)
install(FILES LICENSE DESTINATION share/doc/mlcc RENAME copyright)
install(DIRECTORY docs examples DESTINATION share/doc/mlcc USE_SOURCE_PERMISSIONS)

mlcc_data(integration/completions/mlcc.bash share/bash-completion/completions/mlcc)
if(TARGET mlcc-retrain)
  mlcc_data(integration/completions/mlcc.bash share/bash-completion/completions/mlcc-retrain)
endif()
# Debian's zsh looks in vendor-completions under /usr, and in site-functions under /usr/local.
mlcc_data(integration/completions/mlcc.zsh share/zsh/site-functions/_mlcc)
mlcc_data(integration/completions/mlcc.zsh share/zsh/vendor-completions/_mlcc)
