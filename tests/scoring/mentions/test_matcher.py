"""Every sentence here is invented."""

import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.mention_accuracy import labelled_pairs, mention_scores
from scoring.companies.starter import starter_companies
from scoring.language.sentences import split_document
from scoring.mentions import Matcher, index_words, lookup_words, name_key, target_spans, word_forms
from store.records import Company, document


def mentions(companies, text, title=""):
    companies = [Company(each) if isinstance(each, str) else each for each in companies]
    numbered = [replace(company, id=number) for number, company in enumerate(companies)]
    whole, matcher = document(title, text), Matcher(numbered, "lt")
    found = matcher.find(whole, split_document(whole, "lt"))
    assert not found or matcher.may_mention(whole)
    return whole, {companies[mention.company].name: mention for mention in found}


def words(companies, text, title=""):
    whole, found = mentions(companies, text, title)
    return {name: [whole[r.start : r.end] for r in mention.references] for name, mention in found.items()}


FORMS = {
    "Achema": "Achema,Achemos,Achemai,Achemą,Achemoje,ACHEMOS",
    "Ignitis": "Igničio,Igničiui,Ignitį,Igničiu,Ignityje",
    "Skersvėjis": "Skersvėjo,Skersvėjui,Skersvėjį,Skersvėju,Skersvėjyje,Skersvėjų",
    "Gaidys": "Gaidžio,Gaidžiui,Gaidį,Gaidyje",
    "Senukai": "Senukų,Senukams,Senukus,Senukais,Senukuose",
    "Maxima LT, UAB": "Maxima LT,Maximos LT,Maximoje,Maximų,Maximose",
    "UAB „Snaigė“": "Snaigės,Snaigei,Snaigę,Snaige,Snaigėje",
    "Sidabrius": "Sidabriaus,Sidabriui,Sidabriumi,Sidabriuje",
    "Audėjas": "Audėjo,Audėjui,Audėją,Audėjuje",
    "Kibirkštis": "Kibirkšties,Kibirkščiai,Kibirkštį,Kibirkštimi",
    "Baltas akmuo": "Balto akmens,Baltam akmeniui,Baltame akmenyje",
    "Vilniaus vandenys": "Vilniaus vandenų,Vilniaus vandenims,Vilniaus vandenyse",
    "Klaipėdos nafta": "Klaipėdos naftoje,Klaipėdos\xa0naftai,KLAIPĖDOS NAFTOS,Klaipėdos  naftą",
    "Pieno žvaigždės": "Pieno žvaigždžių,Pieno žvaigždėms,Pieno žvaigždes,Pieno žvaigždėse",
    "Lietuvos geležinkeliai": "Lietuvos geležinkelių,Lietuvos geležinkeliams,Lietuvos geležinkeliuose",
    "Rokiškio sūris": "Rokiškio sūrio,Rokiškio sūriui,Rokiškio sūryje",
    "Šiaulių bankas": "Šiaulių banko,Šiaulių banke,Šiaulių Bankui",
    "Naujoji Ringuva": "Naujosios Ringuvos,Naujajai Ringuvai,Naująją Ringuvą,Naujojoje Ringuvoje",
    "Naujasis Nevėžis": "Naujojo Nevėžio,Naujajam Nevėžiui,Naująjį Nevėžį",
    "Žalia giria": "Žalios girios,Žalioje girioje",
    "Geros dovanos": "Gerų dovanų,Geroms dovanoms",
    "Versli Lietuva": "Verslios Lietuvos,Versliai Lietuvai",
    "Swedbank": "Swedbanko,Swedbank'o,Swedbank’e,Swedbankas,Swedbankui,SWEDBANK,swedbank",
    "Lidl": "Lidlo,Lidl'e,Lidle,Lidlą",
    "Neste": "Neste,Nestės,Nestei",
    "Gintarinė vaistinė": "Gintarinėje vaistinėje,Gintarinių vaistinių",
    "Medaus mėnuo": "Medaus mėnesio,Medaus mėnesyje",
    "Sanitex": "Sanitexo,Sanitekso",
    "Google": "Google'o,Googlo",
    "Ikea": "IKEA,Ikeos,Ikėjoje",
    "SEB": "SEB,SEB'o,SEB-e,Seb",
    "Telia Lietuva": "Telia Lietuvos,Telios Lietuva,Telia,Telios",
    "Tele2": "Tele2,TELE2,Tele 2,Tele-2",
    "H&M": "H&M,H & M",
    "Ernst & Young": "Ernst&Young,Ernst and Young",
    "Coca-Cola": "Coca Cola,Coca-Colos,Coca–Colai",
    "Švyturys-Utenos alus": "Švyturio-Utenos alaus,Švyturys – Utenos alus",
    "airBaltic": "airBaltic,Air Baltic,AirBaltic",
    "McDonald's": "McDonald’s,McDonalds",
    "Nestlé": "Nestle,Nestlé",
    "Pigu.lt": "Pigu.lt,pigu.lt",
    "15min": "15min",
    "Circle K": "Circle K",
    "EPSO-G": "EPSO-G,Epso-G",
    "ACHEMA, AB": "Achemos",
    "achema": "Achemai",
}


@pytest.mark.parametrize("name", FORMS)
def test_a_name_is_found_in_every_form(name):
    for form in FORMS[name].split(","):
        for opening, closing in ("„“", '""', "“”", "«»", (",,", "“"), ("", "")):
            assert words([name], f"Vakar kalbėta apie {opening}{form}{closing} ir kainas.") == {name: [form]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Iki", "„Iki“ atidarė parduotuvę."),
        ("Iki", "Prekybos tinklas Iki atidarė parduotuvę."),
        ("Iki", "IKI atidarė parduotuvę."),
        ("Iki", "UAB Iki atidarė parduotuvę."),
        ("Iki", "„Iki Lietuva“ atidarė parduotuvę."),
        ("Pigu", "Pigu.lt atidarė sandėlį."),
        ("Aibė", "Aibė, UAB, atidarė parduotuvę."),
        ("Aibė", "Apsipirko Aibėje."),
        ("Bitė", "Ryšį tiekia Bitė."),
        ("Apranga", "„Aprangos grupė“ augo."),
        ("Audi", "Sudegė „Audi A4“."),
        ("Rūta", "Saldainius gamina „Rūta“."),
        ("Rasa", "Vandenį pilsto UAB Rasa."),
        ("Rimi", "Rimi atidarė parduotuvę."),
        ("Achema", "ACHEMA STABDO GAMYBĄ"),
        ("Šiaulių bankas", "ŠIAULIŲ BANKAS DIDINA PELNĄ"),
        ("Šiaulių bankas", "Sutriko Šiaulių banko sistema."),
        ("Pieno žvaigždės", "Pieno žvaigždės dirbo pelningai."),
        ("Achema", "„Achemos grupė“ dirbo pelningai."),
        ("Maxima", "Maximai skirta bauda."),
        ("Zentrumas", "Zentrumas plečiasi."),
        ("Achema", "Jonaviškės Achemos vadovas išėjo."),
        ("Achema", "Nubaustai Achemai sunku."),
        ("Aibė", "Mažmenininkė Aibė plečiasi."),
        ("Bitė", "Operatorė Bitė kelia kainas."),
        ("Bitė", "Bitė Lietuva kelia kainas."),
        ("Vėtra", "Bendrovė Vėtra plečiasi."),
        ("Gintarinė vaistinė", "Gintarinei vaistinei skirta bauda."),
        ("Norfa", "Norfos Šilutės parduotuvė užsidaro."),
        ("Orlen Lietuva", "Mažeikiuose „Orlen“ stabdo gamybą."),
        ("Lidl", "Kauno Lidlo vadovas išėjo."),
        ("Swedbank", "Rūta Petraitė, Swedbank atstovė, tylėjo."),
    ],
)
def test_evidence_makes_a_mention(name, text):
    assert list(words([name], text)) == [name]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Iki", "Dirbsime iki vakaro."),
        ("Iki", "Iki vakaro dar toli."),
        ("Iki", "Jis sakė: „Iki šiol nežinome.“"),
        ("Iki", "Baigta. – Iki šiol nežinome."),
        ("Iki", "Rodomas filmas „Iki pasimatymo“."),
        ("Iki", "NUOLAIDOS IKI PENKTADIENIO"),
        ("Iki", "Kaip Išgyventi Iki Algos"),
        ("Iki", "Iki UAB „Alfa“ bankroto liko metai."),
        ("Iki Lietuva", "Iki Lietuvos sienos liko nedaug."),
        ("Aibė", "Aibė žmonių laukė eilėje."),
        ("Pigu", "Pigu nereiškia gerai."),
        ("Bitė", "Bitė įgėlė vaikui, o kita bitė nuskrido."),
        ("Senukai", "Senukai sėdėjo parke."),
        ("Vienybė", "Tautos vienybė švęsta Vienybės aikštėje."),
        ("Rūta", "Vakar Rūta laimėjo auksą."),
        ("Rasa", "Kalbėjomės su Rasa ir jos vyru."),
        ("Rūta", "Taip sakė Rūta, UAB „Alfa“ vadovė."),
        ("Linas", "Tai buvo Lino sumanymas."),
        ("Rimi", "Atėjo Rimas su Rima, o Rimo nebuvo."),
        ("Bolt", "Bėgo Usainas Boltas, o U. Bolto treneris žiūrėjo."),
        ("Nike", "Vakar Nikas laimėjo."),
        ("Stumbras", "Kalbėjo Jonas Stumbras."),
        ("Vilniaus prekyba", "Vilniaus prekybos centre kilo gaisras."),
        ("Lietuvos draudimas", "Lietuvos draudimo rinka augo."),
        ("Lietuvos bankas", "Lietuvos bankai uždirbo daugiau."),
        ("Klaipėdos nafta", "Atplaukė iki Klaipėdos. Nafta pabrango."),
        ("Mano būstas", "Mano būstas mažas."),
        ("Achema", "Achemenidų valstybė žlugo, o Biochema liko."),
        ("SEB", "Sebastianas ir Sebas atvyko."),
        ("15min", "Laukėme 15 min. ir išėjome."),
        ("H&M", "Atvyko H. M. Petraitis."),
        ("Telia Lietuva", "Švedijos „Telia Company“ atleis darbuotojų."),
        ("Achema", "Žr. https://www.example.lt/achema-stabdo ir info@achema.lt."),
        ("Mars Lietuva", "Zondas nusileido Marse."),
        ("Meta", "Albumas tapo Metų atradimu."),
        ("Bitė", "Tai parašė Gabrielė Petkevičaitė-Bitė."),
        ("Snaigė", "Tai vakar sakė Snaigė Petraitytė."),
        ("Maxima", "Vakar į svečius atvyko Maximas Gorkis."),
        ("Vičiūnai", "Tai vakar sakė Visvaldas Vičiūnas."),
        ("Akropolis", "Atėnų akropolis uždarytas."),
        ("Vienybė", "Vienybė mus stiprina."),
        ("Orlen Lietuva", "Lenkijos naftos koncernas „Orlen“ perka degalines."),
        ("Rūta", "Bankas Rūtai paskolos nedavė."),
        ("Auga", "Auga Lietuva, auga ir algos."),
        ("Toma", "Vakar Toma laimėjo."),
        ("Geležinis vilkas", "Susidarė spūstis Geležinio Vilko gatvėje."),
        ("3M", "Gylis siekia 3m."),
        ("Post", "Groja post rokas."),
        ("118", "Atvyko 118 žmonių."),
    ],
)
def test_without_evidence_there_is_none(name, text):
    assert words([name], text) == {}
    assert not Matcher([Company(name)], "lt").may_mention(text)


def test_evidence_elsewhere_counts_but_not_for_the_preposition_or_a_person():
    text = "„Iki“ plečiasi. Iki valdo daug parduotuvių. Iki metų galo bus daugiau. Dirbs iki vakaro."
    assert words(["Iki"], text) == {"Iki": ["Iki", "Iki"]}
    assert len(words(["Rūta"], "„Rūta“ plečiasi. Rūta samdo žmones.")["Rūta"]) == 2
    assert words(["Rūta"], "„Rūta“ plečiasi. Tai sakė Rūta Petraitė. Rūta šypsojosi.") == {"Rūta": ["Rūta"]}


def test_offsets_survive_decomposed_letters_and_soft_hyphens():
    name = unicodedata.normalize("NFD", "Šiau\xadlių banką")
    assert words(["Šiaulių bankas"], unicodedata.normalize("NFD", f"Ąžuolas gyrė {name} ir išėjo.")) == {
        "Šiaulių bankas": [name]
    }


def test_the_longest_name_wins_unless_it_is_ruled_out():
    text = "„Achemos grupė“ valdo „Achemą“."
    assert words(["Achema", "Achemos grupė"], text) == {"Achema": ["Achemą"], "Achemos grupė": ["Achemos grupė"]}
    for longer in (Company("Achemos grupė", (), ("koncernas",)), Company("Achemos grupė", (), (), ("valdyti",))):
        assert words(["Achema", longer], text) == {"Achema": ["Achemos", "Achemą"]}


def test_companies_can_share_an_alias_and_a_real_name_beats_a_shortened_one():
    sharing = [Company("Alfa", ("Zentra",)), Company("Beta", ("Zentra",))]
    assert words(sharing, "„Zentra“ augo.") == {"Alfa": ["Zentra"], "Beta": ["Zentra"]}
    assert list(words(["Telia", "Telia Lietuva"], "„Telia“ augo.")) == ["Telia"]


def test_required_and_excluded_words_match_in_any_form():
    dairy = Company("Pieno žvaigždės", excluded_words=("krepšinio", "Europos taurė"))
    text = (
        "„Pieno žvaigždės“ žaidė krepšinį. „Pieno žvaigždėms“ sekėsi Europos taurėje. „Pieno žvaigždžių“ pelnas augo."
    )
    assert words([dairy], text) == {"Pieno žvaigždės": ["Pieno žvaigždžių"]}
    shop = Company("Rūta", required_words=("saldainiai",))
    assert words([shop], "„Rūta“ koncertavo.") == {}
    assert words([shop], "„Rūta“ plečiasi.\nSaldainių bus daugiau.") == {"Rūta": ["Rūta"]}


@pytest.mark.parametrize(
    ("text", "carried"),
    [
        ("„Achema“ augo. Bendrovė samdo. Įmonės vadovas Jonas Zablackis džiaugiasi.", ["Bendrovė", "Įmonės"]),
        ("AB „Achema“ augo. Pasak R. Zablackio, ši įmonė uždirbo 5 mln. Eur.", ["įmonė"]),
        ("„Achema“ augo. Jos pelnas padvigubėjo.", ["Jos"]),
        ("Trąšų gamykla „Achema“ augo. Gamykla samdo.", ["Gamykla"]),
        ("„Achema“ augo. Bankas samdo.", []),
        ("„Achema“ augo. Lijo. Bendrovė samdo.", []),
        ("„Achema“ augo. Bendrovė „Zentra“ smuko.", []),
        ("„Achema“ augo. Bendrovė Zentra smuko.", []),
        ("„Achema“ augo. Danske Bank sako, kad bendrovė smuko.", []),
        ("„Achema“ augo. Kita bendrovė smuko.", []),
        ("„Achema“ augo. Lietuvos įmonės smuko.", []),
        ("„Achema“ augo. Mažos ir didelės šalies įmonės dirba sunkiai.", []),
        ("„Achema“ augo. Įmonių daugėja.", []),
        ("„Achema“ pirko „Zentrą“. Bendrovė smuko.", []),
        ("„Achemos“ vadovė išėjo. Ji pavargo.", []),
    ],
)
def test_words_carry_on_only_where_safe(text, carried):
    whole, found = mentions(["Achema"], text)
    assert [whole[r.start : r.end] for r in found["Achema"].references if not r.named] == carried


@pytest.mark.parametrize(
    ("title", "text", "prominent"),
    [
        ("„Achema“ auga", "Lijo.\nSnigo.", True),
        ("Orai", "Lijo. „Achema“ auga.\nSnigo.", True),
        ("", "\nLijo. „Achema“ auga.\nSnigo.", True),
        ("Orai", "Lijo.\n„Achema“ auga. „Achema“ samdo.", True),
        ("Orai", "Lijo.\n„Achema“ auga, nes „Achema“ samdo. Bendrovė džiaugiasi.", False),
    ],
)
def test_prominence(title, text, prominent):
    assert mentions(["Achema"], text, title)[1]["Achema"].prominent is prominent


def test_a_copyright_notice_mentions_nobody():
    assert words(["Zentra"], "Lijo.\n© 2026 UAB „Zentra“") == {}


@pytest.mark.parametrize(
    ("name", "sentence", "expected"),
    [
        ("Iki", "Iki atleido šimtą žmonių.", ["Iki"]),
        ("Iki", "Iki vakaro „Iki“ nedirbs.", ["Iki"]),
        ("Iki", "Bendrovė iki vakaro nedirbs.", ["Bendrovė"]),
        ("Rūta", "Pelnas augo, sako Rūta.", ["Rūta"]),
        ("Achema", "Lijo.", []),
        ("", "Lijo.", []),
    ],
)
def test_target_spans_need_no_evidence(name, sentence, expected):
    assert [sentence[start:end] for start, end in target_spans(name, sentence, "lt")] == expected


def test_name_key_ignores_quotation_marks_capitals_and_legal_forms():
    same = ["„Achema“", 'AB "ACHEMA"', "achema", "Achema, AB", " Akcinė bendrovė „Achema“ ", "AB„Achema“"]
    assert {name_key(name) for name in same} == {"achema"}
    assert len({name_key(name) for name in ("Achema", "Achemos grupė", "Abachema", "AB")}) == 4


def test_word_forms_start_from_any_form():
    assert {"krepšinis", "krepšinį", "krepšinyje"} <= word_forms("Krepšinio", "lt")
    assert "igničio" in word_forms("Ignitis", "lt")


def test_each_starter_company_is_found_by_each_of_its_names_and_by_no_other():
    companies = starter_companies()
    assert len({name_key(company.name) for company in companies}) == len(companies) >= 55
    matcher = Matcher([replace(company, id=number) for number, company in enumerate(companies)], "lt")
    for number, company in enumerate(companies):
        for name in (company.name, *company.aliases):
            text = f"Vakar „{name}“ paskelbė rezultatus."
            assert [mention.company for mention in matcher.find(text, split_document(text, "lt"))] == [number]


def test_accuracy_floor(shared_data):
    scores = mention_scores(labelled_pairs(shared_data))
    assert min(scores.precision, scores.recall) >= 0.98


PIECES = [form for forms in FORMS.values() for form in forms.split(",")]
PIECES += [*"„“\"'-–.,&\n\xa0\xad\u0328İ𝐀_", " ", " ", " ", ". ", "UAB ", "Bendrovė ", "Iki", "Ji "]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*FORMS, "Iki"]) | texts, min_size=1, max_size=4, unique=True), texts)
def test_whatever_is_found_is_in_its_sentence_and_in_the_word_index(names, text):
    whole, found = mentions(names, f"{text} „{names[0]}“ {text}")
    sentences, indexed = split_document(whole, "lt"), index_words(whole)
    for name, mention in found.items():
        assert any(all(forms & indexed for forms in spelling) for spelling in lookup_words(Company(name), "lt"))
        for reference in mention.references:
            sentence = sentences[reference.sentence]
            assert sentence.start <= reference.start < reference.end <= sentence.end
    for start, end in target_spans(names[0], text, "lt"):
        assert 0 <= start < end <= len(text)
