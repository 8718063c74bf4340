"""Translation into English, then the sentiment annotator of a Stanford CoreNLP server."""

import json
from collections.abc import Sequence
from urllib.parse import quote

import httpx

from scoring.tone.external.translation import Translator
from scoring.tone.fingerprints import fingerprint
from scoring.tone.tool import Passage, ToolUnavailable
from store.errors import Message, UserError
from store.records import Prediction, Tone

# A translation may come back as two sentences, and must still get one label.
PROPERTIES = {
    "annotators": "tokenize,ssplit,pos,parse,sentiment",
    "ssplit.isOneSentence": "true",
    "outputFormat": "json",
}
FOLDED = {"0": Tone.NEGATIVE, "1": Tone.NEGATIVE, "2": Tone.NEUTRAL, "3": Tone.POSITIVE, "4": Tone.POSITIVE}
PROBE = "This is a test."
NOTHING_SAID = Prediction(Tone.NEUTRAL, 0.0)


class CoreNlpTool:
    name = "corenlp"
    reads_target = False

    def __init__(self, translator: Translator, url: str) -> None:
        address = httpx.URL(url)
        self._translator = translator
        # The password is kept out of the address, which httpx logs.
        self._url = address.copy_with(userinfo=b"", query=f"properties={quote(json.dumps(PROPERTIES))}".encode())
        self._server = address.netloc.decode()
        self._auth = (address.username, address.password) if address.userinfo else None
        self.version = fingerprint("corenlp 1", str(self._url), translator.url, translator.language)

    def predict(self, passages: Sequence[Passage]) -> list[Prediction]:
        texts = list(dict.fromkeys(passage.text for passage in passages if passage.text.strip()))
        if not texts:
            return [NOTHING_SAID] * len(passages)
        with httpx.Client(auth=self._auth, timeout=120, trust_env=False) as client:
            # Nothing is sent to Google, or paid for, while the server is down.
            self._probe(client)
            english = self._translator.translate(texts)
            predictions = {text: self._predict_one(client, english[text]) for text in texts}
        return [predictions.get(passage.text, NOTHING_SAID) for passage in passages]

    def _probe(self, client: httpx.Client) -> None:
        if not (response := self._post(client, PROBE)).is_success:
            raise ToolUnavailable(
                "CoreNLP at {server} is not working: {reason}", server=self._server, reason=_reason(response)
            )

    def _predict_one(self, client: httpx.Client, english: str) -> Prediction:
        response = self._post(client, english)
        if not response.is_success:
            # If the server is sound, the sentence is at fault, and must not hold up all the others.
            self._probe(client)
            raise UserError("CoreNLP failed on {text!r}: {reason}", text=english[:60], reason=_reason(response))
        try:
            if not (sentences := response.json()["sentences"]):
                return NOTHING_SAID
            (sentence,) = sentences
            very_bad, bad, neutral, good, very_good = map(float, sentence["sentimentDistribution"])
            shares = very_bad + bad, neutral, good + very_good
            return Prediction(FOLDED[sentence["sentimentValue"]], shares[2] - shares[0], shares)
        except (ValueError, KeyError, TypeError):
            raise ToolUnavailable(
                "The server at {server} does not answer as CoreNLP does.", server=self._server
            ) from None

    def _post(self, client: httpx.Client, text: str) -> httpx.Response:
        try:
            return client.post(self._url, content=text, headers={"Content-Type": "text/plain; charset=utf-8"})
        except httpx.HTTPError as error:
            raise ToolUnavailable(
                "CoreNLP at {server} cannot be reached ({error}).", server=self._server, error=type(error).__name__
            ) from None


def _reason(response: httpx.Response) -> Message:
    return Message(
        "status {status}, {answer}", status=response.status_code, answer=" ".join(response.text[:200].split())
    )
