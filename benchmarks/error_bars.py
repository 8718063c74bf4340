"""How often the plain and the error-corrected interval hold the true ARI%, with a biased tool.

Usage: python -m benchmarks.error_bars [RUNS]
"""

import sys

from tests.scoring.validation.simulation import GLOOMY, PRAISED, ROSY, TROUBLED, simulate

CASES = {"too gloomy, a praised company": (GLOOMY, PRAISED), "too rosy, a troubled company": (ROSY, TROUBLED)}


def main(runs):
    print("| tool | articles | coded | plain covers | corrected covers | plain margin | corrected margin |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, (rates, company) in CASES.items():
        for articles, coded in ((20, 300), (200, 100), (200, 300), (200, 1000)):
            found = simulate(rates, company, articles, coded, runs)
            shares = f"{found.plain:.1%} | {found.corrected:.1%}"
            margins = f"{found.plain_margin:.1f} | {found.corrected_margin:.1f}"
            print(f"| {name} | {articles} | {coded} | {shares} | {margins} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
