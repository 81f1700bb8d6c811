# Copy to .github/workflows/opconform.yml. Targets, plug-ins and the baseline are read from
# [tool.opconform] in your pyproject.toml.
name: opconform

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  conformance:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # List your framework there, and opconform at a fixed commit: opconform @ git+URL@COMMIT
      - run: pip install -r requirements.txt
      - run: opconform check --profile ci
      - if: always() && hashFiles('opconform-out/summary.md') != ''
        run: cat opconform-out/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: opconform-report
          path: opconform-out
