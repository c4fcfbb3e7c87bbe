# Tunes a project each night, keeps the feedback from run to run, and publishes the model. Builds
# elsewhere use it with MLCC_MODEL=FILE. The runner needs mlcc on its PATH. Change the two commands.
name: mlcc-retrain
on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:
concurrency: mlcc-retrain
jobs:
  retrain:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - run: echo "MLCC_DIR=$RUNNER_TEMP/mlcc" >>"$GITHUB_ENV"
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/feedback.gz
          key: mlcc-feedback-${{ github.run_id }}
          restore-keys: mlcc-feedback-
      - run: if [ -f "$RUNNER_TEMP/feedback.gz" ]; then mlcc import "$RUNNER_TEMP/feedback.gz"; fi
      - run: mlcc tune --no-pgo --budget 30m --seed "$GITHUB_RUN_NUMBER" --build make --run './app input'
      - run: mlcc export "$RUNNER_TEMP/feedback.gz"
      - run: mlcc-retrain
      - run: if [ -e "$MLCC_DIR/models/current.model" ]; then cp "$MLCC_DIR/models/current.model" mlcc.model; fi
      - uses: actions/upload-artifact@v4
        with:
          name: mlcc-model
          path: mlcc.model
          if-no-files-found: ignore
