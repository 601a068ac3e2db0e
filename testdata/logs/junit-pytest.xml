<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="2" failures="4" skipped="1" tests="8" time="0.841" timestamp="2026-12-26T07:55:42.113627"><testcase classname="test_runner" name="test_ids[a - b [c]]" time="0.001"><failure message="assert 0.30000001 == 0.3 ± 5.0e-09&#10;  comparison failed&#10;  Obtained: 0.30000001&#10;  Expected: 0.3 ± 5.0e-09">text = 'a - b [c]'

    @pytest.mark.parametrize("text", ["plain", "two words", "a - b [c]"])
    def test_ids(text):
&gt;       assert 0.30000001 == pytest.approx(0.3, abs=5e-9 if " " in text else 1e-3)
E       assert 0.30000001 == 0.3 ± 5.0e-09
E         comparison failed
E         Obtained: 0.30000001
E         Expected: 0.3 ± 5.0e-09

test_runner.py:21: AssertionError</failure></testcase><testcase classname="test_runner" name="test_ids[plain]" time="0.002" /><testcase classname="test_runner" name="test_ids[two words]" time="0.001"><failure message="assert 0.30000001 == 0.3 ± 5.0e-09&#10;  comparison failed&#10;  Obtained: 0.30000001&#10;  Expected: 0.3 ± 5.0e-09">text = 'two words'

    @pytest.mark.parametrize("text", ["plain", "two words", "a - b [c]"])
    def test_ids(text):
&gt;       assert 0.30000001 == pytest.approx(0.3, abs=5e-9 if " " in text else 1e-3)
E       assert 0.30000001 == 0.3 ± 5.0e-09
E         comparison failed
E         Obtained: 0.30000001
E         Expected: 0.3 ± 5.0e-09

test_runner.py:21: AssertionError</failure></testcase><testcase classname="test_runner.TestGroup" name="test_method" time="0.001"><failure message="KeyError: 'missing'">self = &lt;test_runner.TestGroup object at 0x7ff9652cbd90&gt;

    def test_method(self):
        print("[  FAILED  ] Quoted.Test (0 ms)\ntest quoted::test ... FAILED", file=sys.stdout)
&gt;       raise KeyError("missing")
E       KeyError: 'missing'

test_runner.py:27: KeyError</failure></testcase><testcase classname="test_runner" name="test_setup" time="0.000"><error message="failed on setup with &quot;OSError: no device&quot;">@pytest.fixture
    def broken():
&gt;       raise OSError("no device")
E       OSError: no device

test_runner.py:10: OSError</error></testcase><testcase classname="test_runner" name="test_teardown_too" time="0.000"><failure message="KeyError: 'missing'">leaky = None

    def test_teardown_too(leaky):
&gt;       raise KeyError("missing")
E       KeyError: 'missing'

test_runner.py:38: KeyError</failure></testcase><testcase classname="test_runner" name="test_teardown_too" time="0.000"><error message="failed on teardown with &quot;OSError: still in use&quot;">@pytest.fixture
    def leaky():
        yield
&gt;       raise OSError("still in use")
E       OSError: still in use

test_runner.py:16: OSError</error></testcase><testcase classname="test_runner.TestGroup" name="test_passes" time="0.001" /><testcase classname="test_runner" name="test_expected_to_fail" time="0.001"><skipped type="pytest.xfail" message="" /></testcase></testsuite></testsuites>