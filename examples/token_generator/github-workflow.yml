name: keys

on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  keyaudit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # These include keyaudit, because --call imports your code in keyaudit's environment.
      - run: pip install -r requirements-dev.txt
      - run: keyaudit keys --call tokens:new_api_key --min-bits 128 --format sarif --output keys.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('keys.sarif') != '' }}
        with:
          sarif_file: keys.sarif
