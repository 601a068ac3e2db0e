"""The program's sentences stand in testdata/wording/, and not in the tests.

Each `says(text)` has an entry there: the sentences that the text must have. `./dev bless` puts the
nearest sentence in place of one that was reworded. A new entry gets all of its text's sentences;
delete those that the test is not about.
"""

import difflib
import fcntl
import json
import os
import re

# What differs from run to run, or from machine to machine.
VARYING = re.compile(r"(?<=127\.0\.0\.\d:)\d+|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b|\b\d[\d.]*e-?\d+\b")


class Wording:
    def __init__(self, path, test, folder):
        self.path, self.test, self.folder = path, test, str(folder)
        self.calls = 0

    def sentences_of(self, text):
        text = VARYING.sub("N", text.replace(self.folder, "."))
        return [
            " ".join(it.split()) for it in re.split(r"\n|(?<=[.!?]) (?=[A-Z])", text) if it.strip()
        ]

    def __call__(self, text):
        self.calls += 1
        key = self.test + (f" #{self.calls}" if self.calls > 1 else "")
        said = self.sentences_of(text)
        if os.environ.get("NEARMISS_BLESS"):
            self.bless(key, said)
        expected = json.loads(self.path.read_text()).get(key)
        assert expected, f"{self.path.name} lacks {key}; run ./dev bless"
        missing = [it for it in expected if it not in said]
        assert not missing, f"if the change is meant, run ./dev bless; the text is:\n{text}"
        return True

    def bless(self, key, said):
        with self.path.open("a+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            entries = json.loads(file.read() or "{}")
            old = entries.get(key, said)
            entries[key] = [difflib.get_close_matches(it, said, 1, 0)[0] for it in old]
            file.truncate(0)
            file.write(json.dumps(entries, indent=1, sort_keys=True, ensure_ascii=False) + "\n")
