"""Plants five faults in the rebuilt LIQD capture, prints its audit, and reads the first page.

    python3 .ci/report.py SHARED BJVERIFY FOLDER

The folder is left with the report, as HTML and as PDF.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

FAIL = 1
# What the first page must say: of each fault, and of the money.
NAMED = [
    "A revealed server seed is not the one that was promised",
    "The cards are not those that the seeds give",
    "Nonce 20 is missing",
    "Blackjack is paid too little",
    "The 21+3 bet is paid too little",
    "0.13 USDC",
]


def plant_faults(capture: dict[str, Any]) -> None:
    bets: list[dict[str, Any]] = capture["bets"]
    seed = capture["seeds"][100]
    seed["serverSeed"] = seed["serverSeed"][::-1]

    suit, rank = bets[1000]["dealerHand"][0].split(":")
    bets[1000]["dealerHand"][0] = f"{'CLUB' if suit == 'SPADE' else 'SPADE'}:{rank}"

    # A natural at 6:5, which is 0.03 short.
    natural = next(bet for bet in bets if bet["winningAmount"] == 0.25)
    natural["winningAmount"] = natural["playerHands"][0]["winningAmount"] = 0.22

    # A flush at 4:1, which is 0.10 short.
    flush = next(bet for bet in bets if bet["sideBets"]["twentyOnePlusThree"]["gameResult"] == "FLUSH")
    flush["sideBets"]["twentyOnePlusThree"]["winningAmount"] = "0.50000000"
    flush["winningAmount"] = round(flush["winningAmount"] - 0.1, 8)

    del bets[2020]


def main() -> None:
    shared, program, folder = (Path(word).resolve() for word in sys.argv[1:])
    folder.mkdir(exist_ok=True)
    liqd, capture, page, printed = shared / "liqd", folder / "forged.json", folder / "forged.html", folder / "forged.pdf"
    subprocess.run([sys.executable, liqd / "rebuild.py", liqd / "seeds.json", capture], check=True, capture_output=True)
    forged = json.loads(capture.read_text(encoding="utf-8"))
    plant_faults(forged)
    capture.write_text(json.dumps(forged), encoding="utf-8")

    audited = subprocess.run([program, "audit", capture, "--plan", liqd / "plan.toml", "--html", page, "--quiet"], check=False)
    if audited.returncode != FAIL:
        sys.exit(f"the forged capture gave exit code {audited.returncode}")
    if str(folder) in page.read_text(encoding="utf-8"):
        sys.exit("the report names a local folder")
    flags = ["--headless", "--no-sandbox", "--no-pdf-header-footer", f"--user-data-dir={folder / 'browser'}"]
    subprocess.run(["chromium", *flags, f"--print-to-pdf={printed}", page.as_uri()], check=True, capture_output=True, timeout=120)
    first_page = subprocess.run(["pdftotext", "-l", "1", printed, "-"], check=True, capture_output=True, encoding="utf-8").stdout
    if missing := [words for words in NAMED if words not in " ".join(first_page.split())]:
        sys.exit(f"the first printed page lacks {missing}:\n{first_page}")
    print("report: the first printed page names all five faults, and the money owed")


main()
