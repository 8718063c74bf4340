"""The invented companies that the demo's stories are about."""

from store.records import Company

_SECTORS = {
    "Energetika": ("Elgiruva", "Skersvėjis"),
    "Maisto pramonė": ("Kriaukšlė", "Vaidlaukio pienas"),
    "Paslaugos": ("Dravenos bankas", "Zentvo"),
    "Prekyba": ("Mildrava", "Pirkuvis"),
}


def demo_companies() -> list[Company]:
    return [Company(name, groups=(sector,)) for sector, names in _SECTORS.items() for name in names]
