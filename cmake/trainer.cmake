# mlcc-retrain, with the corpus and the nightly job: all that a lean build leaves out.

mlcc_dependency(xgboost xgboost/c_api.h libxgboost-dev)
mlcc_library(trainer FOLDERS train
  EXCEPT train/neat train/registry train/corpus/[a-z]*
  USES tune bundles registry dependency::xgboost)
mlcc_library(trainer_cli FOLDERS cli/retrain USES trainer cli)
mlcc_program(mlcc-retrain bin cli/retrain/main.c trainer_cli)

file(GLOB_RECURSE corpus CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/train train/corpus/*)
list(FILTER corpus EXCLUDE REGEX "^corpus/[^/]*\\.[ch]$")
foreach(file IN LISTS corpus)
  mlcc_data(train/${file} share/mlcc/${file})
endforeach()

mlcc_data(integration/nightly/crontab share/mlcc/nightly/crontab)
mlcc_data(integration/nightly/github-actions.yml share/mlcc/nightly/github-actions.yml)
mlcc_data(integration/systemd/mlcc-retrain.timer share/systemd/user/mlcc-retrain.timer)
# The service needs the program's absolute path, which is known only on installing.
install(CODE "set(MLCC_RETRAIN \"\\\"\${CMAKE_INSTALL_PREFIX}/bin/mlcc-retrain\\\"\")
  set(service \"\${CMAKE_INSTALL_PREFIX}/share/systemd/user/mlcc-retrain.service\")
  configure_file(\"${PROJECT_SOURCE_DIR}/integration/systemd/mlcc-retrain.service.in\"
    \"\$ENV{DESTDIR}\${service}\" @ONLY NO_SOURCE_PERMISSIONS)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${service}\")")
