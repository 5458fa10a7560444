# For a casino's repository, as .github/workflows/fairness.yml. Change the two lines that are marked.
name: Fairness

on: [push, pull_request]

permissions:
  contents: read

jobs:
  verify-rounds:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - name: Install bjverify
        # Change this to the address of bjverify's repository, and pin a commit with --rev.
        run: cargo install --locked --git https://example.com/bjverify.git bjverify
      - name: Deal rounds with our own game code
        # Change this to your script, which prints one round on each line.
        run: ./scripts/deal-test-rounds > rounds.jsonl
      - name: Verify them
        run: bjverify epoch rounds.jsonl --profile casino.toml --junit fairness.xml
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: fairness
          path: fairness.xml
