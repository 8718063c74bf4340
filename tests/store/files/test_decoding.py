import pytest

from store.files.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1257"])
@pytest.mark.parametrize("text", ["", "name\nė", "Pirmą būstą ", "Trūkus „Šilu", "Įmonė;Grupė\r\nŽąsis;Ūkis\r\n" * 500])
def test_what_excel_and_notepad_save_is_read_back(text, encoding):
    assert decode(text.encode(encoding)) == text
