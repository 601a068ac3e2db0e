// Records the floating-point assertions of GoogleTest and Catch2, for nearmiss to judge.
// `nearmiss record --print-flag` gives the compiler flag that adds it after the framework's own
// header. Without `nearmiss record` around the tests, it does nothing. It needs C++11.

#ifndef NEARMISS_RECORD_HPP
#define NEARMISS_RECORD_HPP
#pragma GCC system_header

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <locale>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include <unistd.h>

namespace nearmiss_record {

struct Place {
  const char* file;
  size_t line;
  const char* family;
  bool is_float;
};

/// The larger of the two parts counts. `atol` is negative where the tolerance is not known.
struct Limit {
  Limit(double absolute = 0, double relative = 0) : atol(absolute), rtol(relative) {}
  bool operator==(const Limit& other) const { return atol == other.atol && rtol == other.rtol; }

  double atol;
  double rtol;
};

/// An error that the test computed has no `expected`.
struct Values {
  double actual;
  double expected;
  Limit allowed;
  bool is_an_error;
  bool passes;
};

inline std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

inline std::string in_quotes(const std::string& text) {
  std::string json = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') json += '\\';
    // The bytes need not be UTF-8.
    json += c >= ' ' && c < 127 ? c : '?';
  }
  return json + '"';
}

inline std::string figure(double value) {
  if (!std::isfinite(value)) return "\"inf\"";
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(17);
  text << value;
  return text.str();
}

/// All that one test compares at one place.
class Assertion {
 public:
  Assertion(const Place& place, std::string source, Limit allowed)
      : place_(place), source_(std::move(source)), allowed_(allowed) {}

  void add(const Values& values) {
    const bool agrees = values.actual == values.expected;
    Margin margin = {};
    margin.allowed = values.allowed;
    margin.error = agrees ? 0 : std::fabs(values.actual - values.expected);
    if (std::isnan(margin.error)) margin.error = HUGE_VAL;
    if (!values.is_an_error && std::isfinite(values.actual) && std::isfinite(values.expected)) {
      margin.size = std::max(std::fabs(values.actual), std::fabs(values.expected));
      margin.checksum = std::fabs(values.actual) + std::fabs(values.expected);
    }
    const double allowed =
        std::max(values.allowed.atol, values.allowed.rtol * std::fabs(values.expected));
    margin.over = allowed > 0 ? margin.error / allowed : 0;
    if (!values.passes) margin.over = std::max(margin.over, allowed > 0 ? 1 : HUGE_VAL);
    if (!values.passes && misses_.size() < 8) misses_.push_back(values);
    // A loop's first rounds are kept apart, and the others by the size of their values.
    if (rounds_.size() < 16) return rounds_.push_back(margin);
    int exponent = 0;
    std::frexp(margin.size * 1.1892, &exponent);
    Margin& band = bands_[(exponent + 2048) / 2 - 1024];
    band = {std::max(band.size, margin.size), std::max(band.error, margin.error),
            std::max(band.over, margin.over), band.checksum + margin.checksum,
            band.allowed.atol > margin.allowed.atol || band.allowed.rtol > margin.allowed.rtol
                ? band.allowed
                : margin.allowed};
  }

  std::string json(bool has_misses) const {
    std::string margins;
    for (const Margin& margin : rounds_) margins += "," + json_of(margin) + "}";
    for (const auto& band : bands_)
      margins += "," + json_of(band.second) + ",\"band\":" + std::to_string(band.first) + "}";
    std::string misses;
    for (const Values& miss : has_misses ? misses_ : std::vector<Values>()) {
      const std::string actual = signed_figure(miss.actual);
      misses +=
          ",{" + kind(miss.allowed) +
          (miss.is_an_error ? R"(,"metric":"bound","max_abs":{"value":)" + actual + "}}"
                            : R"(,"lists_all":true,"total":1,"mismatches":[{"actual":)" + actual +
                                  ",\"expected\":" + signed_figure(miss.expected) + "}]}");
    }
    return "{" + kind(allowed_) + R"(,"frames":[{"file":)" + in_quotes(place_.file) +
           ",\"line\":" + std::to_string(place_.line) + ",\"source\":" + in_quotes(source_) +
           "}],\"margins\":[" + margins.erase(0, 1) + "],\"misses\":[" + misses.erase(0, 1) + "]}";
  }

 private:
  struct Margin {
    double size;
    double error;
    double over;
    double checksum;
    Limit allowed;
  };

  static std::string signed_figure(double value) {
    return std::isnan(value) ? "\"nan\"" : value == -HUGE_VAL ? "\"-inf\"" : figure(value);
  }

  std::string json_of(const Margin& margin) const {
    const std::string own = "\"tolerance\":" + tolerance(margin.allowed) + ",";
    return "{" + (margin.allowed == allowed_ ? "" : own) + "\"size\":" + figure(margin.size) +
           ",\"error\":" + figure(margin.error) + ",\"over\":" + figure(margin.over) +
           ",\"checksum\":" + figure(margin.checksum);
  }

  bool is_a(const char* family) const { return std::string(place_.family) == family; }

  std::string tolerance(Limit allowed) const {
    if (is_a("gtest.equal")) return R"({"ulps":4})";
    if (allowed.atol < 0) return "{}";
    const std::string atol = "\"atol\":" + figure(allowed.atol);
    const std::string rtol = "\"rtol\":" + figure(allowed.rtol);
    if (is_a("catch2.approx")) return "{" + atol + "," + rtol + "}";
    return "{" + (is_a("catch2.within_rel") ? rtol : atol) + "}";
  }

  std::string kind(Limit allowed) const {
    return "\"family\":" + in_quotes(place_.family) + ",\"tolerance\":" + tolerance(allowed) +
           ",\"rule\":" +
           (is_a("catch2.approx") ? R"({"combine":"max"})" : R"({"scale":"larger"})") +
           ",\"dtype\":" + (place_.is_float ? "\"f32\"" : "\"f64\"");
  }

  Place place_;
  std::string source_;
  Limit allowed_;
  std::vector<Margin> rounds_;
  std::map<int, Margin> bands_;
  std::vector<Values> misses_;
};

/// The record of this process. It is whole JSON after each test, so that a crash leaves one.
class Record {
 public:
  static Record& get() {
    // It outlives the static objects that may still assert.
    static Record& record = *new Record;
    return record;
  }

  bool is_on() const { return !folder_.empty(); }
  bool is_a_probe() const { return is_on() && probe_ != "none"; }

  void begin_test() {
    const std::lock_guard<std::mutex> lock(mutex_);
    places_.clear();
    assertions_.clear();
    if (probe_ == "up") std::fesetround(FE_UPWARD);
    if (probe_ == "down") std::fesetround(FE_DOWNWARD);
    if (probe_ == "zero") std::fesetround(FE_TOWARDZERO);
  }

  /// `source` makes the assertion's text, which is needed once.
  template <class Source>
  void add(const Place& place, const Source& source, const Values& values) {
    std::fenv_t environment;
    std::feholdexcept(&environment);
    std::fesetround(FE_TONEAREST);
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto key = std::make_tuple(place.file, place.line, place.family, place.is_float);
    const auto known = places_.insert(std::make_pair(key, assertions_.size()));
    if (known.second) assertions_.emplace_back(place, source(), values.allowed);
    assertions_[known.first->second].add(values);
    std::fesetenv(&environment);
  }

  void begin(const char* recorder) {
    const std::string path =
        folder_ + "/" +
        std::to_string(std::chrono::system_clock::now().time_since_epoch().count()) + "-" +
        std::to_string(getpid()) + ".json";
    if (file_ == nullptr) file_ = std::fopen(path.c_str(), "w");
    owner_ = getpid();
    write(R"({"schema_version":1,"evidence":{"errors":[],"runs":[{"recordings":[{"recorder":)" +
          in_quotes(recorder) + ",\"probe\":" + in_quotes(probe_) + ",\"tests\":[");
  }

  void end_test(const std::string& name, bool has_failed) {
    if (is_a_probe()) std::fesetround(FE_TONEAREST);
    const std::lock_guard<std::mutex> lock(mutex_);
    std::string all;
    for (const Assertion& assertion : assertions_)
      all += "," + assertion.json(has_failed || is_a_probe());
    write((tests_++ == 0 ? "\n" : ",\n") + ("{\"test\":" + in_quotes(name)) +
          (has_failed ? R"(,"error":"Failed")" : "") + ",\"assertions\":[" + all.erase(0, 1) +
          "]}");
  }

  void end() { write("", "],\"is_whole\":true"); }

 private:
  Record() : folder_(variable("NEARMISS_FOLDER")), probe_(variable("NEARMISS_PROBE")) {
    if (probe_.empty()) probe_ = "none";
  }

  void write(const std::string& text, const std::string& closing = "]") {
    // A death test's child shares the file.
    if (file_ == nullptr || owner_ != getpid()) return;
    const std::string all = text + closing + R"(}],"failures":[],"passes":""}]}})" + "\n";
    if (pwrite(fileno(file_), all.data(), all.size(), end_) > 0)
      end_ += static_cast<off_t>(text.size());
  }

  std::string folder_;
  std::string probe_;
  std::FILE* file_ = nullptr;
  pid_t owner_ = 0;
  off_t end_ = 0;
  size_t tests_ = 0;
  std::mutex mutex_;
  std::map<std::tuple<const char*, size_t, const char*, bool>, size_t> places_;
  std::vector<Assertion> assertions_;
};

inline bool has_any(const std::string& text, std::initializer_list<const char*> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](const char* word) { return text.find(word) != std::string::npos; });
}

/// An inequality may as well be about a count or a time.
inline bool is_about_an_error(const std::string& text) {
  return has_any(text, {"abs", "norm", "Norm", "err", "Err", "diff", "Diff", "resid", "tol", "Tol",
                        "eps", "Eps", "e-"}) &&
         !has_any(text, {"time", "Time", "elapsed", "seconds", "duration"});
}

/// The number after the words; NaN if there is none.
inline double number_after(const std::string& text, const std::string& words) {
  const size_t at = text.find(words);
  std::istringstream rest(at == std::string::npos ? "" : text.substr(at + words.size()));
  rest.imbue(std::locale::classic());
  double value = 0;
  return rest >> value ? value : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace nearmiss_record

#endif

#if defined(EXPECT_NEAR) && defined(EXPECT_PRED_FORMAT3) && !defined(NEARMISS_RECORD_GTEST)
#define NEARMISS_RECORD_GTEST

namespace nearmiss_record {

class GtestListener : public ::testing::EmptyTestEventListener {
  void OnTestProgramStart(const ::testing::UnitTest&) override {
    Record::get().begin("gtest");
    // The report of the run that counts stays.
    auto& listeners = ::testing::UnitTest::GetInstance()->listeners();
    if (Record::get().is_a_probe()) delete listeners.Release(listeners.default_xml_generator());
  }
  void OnTestStart(const ::testing::TestInfo&) override { Record::get().begin_test(); }
  void OnTestEnd(const ::testing::TestInfo& test) override {
    if (test.result()->Skipped()) return (void)std::fesetround(FE_TONEAREST);
    Record::get().end_test(std::string(test.test_suite_name()) + "." + test.name(),
                           test.result()->Failed());
  }
  void OnTestProgramEnd(const ::testing::UnitTest&) override { Record::get().end(); }
};

inline bool listen_to_gtest() {
  static const bool is_on =
      Record::get().is_on() &&
      (::testing::UnitTest::GetInstance()->listeners().Append(new GtestListener), true);
  return is_on;
}
static const bool kListensToGtest = listen_to_gtest();

/// Stands in for one of GoogleTest's own predicates, and calls that.
struct Noting {
  const char* file;
  size_t line;

  ::testing::AssertionResult note(const ::testing::AssertionResult& result, const char* family,
                                  bool is_float, const char* macro,
                                  std::initializer_list<const char*> operands,
                                  Values values) const {
    if (!Record::get().is_on()) return result;
    values.passes = static_cast<bool>(result);
    const auto source = [&] {
      std::string text;
      for (const char* operand : operands) text.append(", ").append(operand);
      return macro + ("(" + text.erase(0, 2)) + ")";
    };
    Record::get().add({file, line, family, is_float}, source, values);
    return Record::get().is_a_probe() ? ::testing::AssertionSuccess() : result;
  }
};

struct Near : Noting {
  Near(const char* at, size_t number) : Noting{at, number} {}

  ::testing::AssertionResult operator()(const char* first, const char* second, const char* third,
                                        double actual, double expected, double limit,
                                        bool is_float = false) const {
    return note(
        ::testing::internal::DoubleNearPredFormat(first, second, third, actual, expected, limit),
        "gtest.near", is_float, "EXPECT_NEAR", {first, second, third},
        {actual, expected, limit, false, true});
  }

  /// All else converts to a double as it does for GoogleTest.
  template <class Actual, class Expected,
            class = typename std::enable_if<
                std::is_arithmetic<Actual>::value && std::is_arithmetic<Expected>::value &&
                (std::is_same<Actual, float>::value || std::is_same<Expected, float>::value)>::type>
  ::testing::AssertionResult operator()(const char* first, const char* second, const char* third,
                                        Actual actual, Expected expected, double limit) const {
    return (*this)(first, second, third, static_cast<double>(actual), static_cast<double>(expected),
                   limit, true);
  }
};

template <class Real>
struct Equal : Noting {
  Equal(const char* at, size_t number) : Noting{at, number} {}

  ::testing::AssertionResult operator()(const char* first, const char* second, Real actual,
                                        Real expected) const {
    const double allowed = 4 * std::numeric_limits<Real>::epsilon() * std::fabs(expected);
    return note(
        ::testing::internal::CmpHelperFloatingPointEQ<Real>(first, second, actual, expected),
        "gtest.equal", sizeof(Real) == sizeof(float),
        sizeof(Real) == sizeof(float) ? "EXPECT_FLOAT_EQ" : "EXPECT_DOUBLE_EQ", {first, second},
        {actual, expected, allowed, false, true});
  }
};

template <bool kIsStrict>
struct Below : Noting {
  Below(const char* at, size_t number) : Noting{at, number} {}

  template <class Error, class Limit>
  ::testing::AssertionResult operator()(const char* first, const char* second, const Error& error,
                                        const Limit& limit) const {
    using IsNumeric = std::integral_constant<bool, std::is_floating_point<Error>::value &&
                                                       std::is_arithmetic<Limit>::value>;
    return noted(compare(first, second, error, limit, std::integral_constant<bool, kIsStrict>()),
                 first, second, error, limit, IsNumeric());
  }

 private:
  template <class Error, class Limit>
  static ::testing::AssertionResult compare(const char* first, const char* second,
                                            const Error& error, const Limit& limit,
                                            std::true_type) {
    return ::testing::internal::CmpHelperLT(first, second, error, limit);
  }
  template <class Error, class Limit>
  static ::testing::AssertionResult compare(const char* first, const char* second,
                                            const Error& error, const Limit& limit,
                                            std::false_type) {
    return ::testing::internal::CmpHelperLE(first, second, error, limit);
  }

  template <class Error, class Limit>
  ::testing::AssertionResult noted(const ::testing::AssertionResult& result, const char*,
                                   const char*, const Error&, const Limit&, std::false_type) const {
    return result;
  }
  template <class Error, class Limit>
  ::testing::AssertionResult noted(const ::testing::AssertionResult& result, const char* first,
                                   const char* second, const Error& error, const Limit& limit,
                                   std::true_type) const {
    if (!Record::get().is_on() || error < 0 || !is_about_an_error(std::string(first) + second))
      return result;
    return note(result, "gtest.less", sizeof(Error) == sizeof(float),
                kIsStrict ? "EXPECT_LT" : "EXPECT_LE", {first, second},
                {static_cast<double>(error), 0, static_cast<double>(limit), true, true});
  }
};

}  // namespace nearmiss_record

#define NEARMISS_HERE(predicate) (::nearmiss_record::predicate(__FILE__, __LINE__))
#undef EXPECT_NEAR
#undef ASSERT_NEAR
#undef EXPECT_FLOAT_EQ
#undef ASSERT_FLOAT_EQ
#undef EXPECT_DOUBLE_EQ
#undef ASSERT_DOUBLE_EQ
#undef EXPECT_LT
#undef EXPECT_LE
#undef GTEST_ASSERT_LT
#undef GTEST_ASSERT_LE
#define EXPECT_NEAR(a, b, limit) EXPECT_PRED_FORMAT3(NEARMISS_HERE(Near), a, b, limit)
#define ASSERT_NEAR(a, b, limit) ASSERT_PRED_FORMAT3(NEARMISS_HERE(Near), a, b, limit)
#define EXPECT_FLOAT_EQ(a, b) EXPECT_PRED_FORMAT2(NEARMISS_HERE(Equal<float>), a, b)
#define ASSERT_FLOAT_EQ(a, b) ASSERT_PRED_FORMAT2(NEARMISS_HERE(Equal<float>), a, b)
#define EXPECT_DOUBLE_EQ(a, b) EXPECT_PRED_FORMAT2(NEARMISS_HERE(Equal<double>), a, b)
#define ASSERT_DOUBLE_EQ(a, b) ASSERT_PRED_FORMAT2(NEARMISS_HERE(Equal<double>), a, b)
#define EXPECT_LT(a, b) EXPECT_PRED_FORMAT2(NEARMISS_HERE(Below<true>), a, b)
#define GTEST_ASSERT_LT(a, b) ASSERT_PRED_FORMAT2(NEARMISS_HERE(Below<true>), a, b)
#define EXPECT_LE(a, b) EXPECT_PRED_FORMAT2(NEARMISS_HERE(Below<false>), a, b)
#define GTEST_ASSERT_LE(a, b) ASSERT_PRED_FORMAT2(NEARMISS_HERE(Below<false>), a, b)
#endif

#if defined(EXPECT_THAT) && defined(NEARMISS_RECORD_GTEST) && !defined(NEARMISS_RECORD_GMOCK)
#define NEARMISS_RECORD_GMOCK

namespace nearmiss_record {

/// `DoubleNear` and its kin keep their figures to themselves, but describe them in full.
template <class Real>
struct Matching : Noting {
  ::testing::internal::FloatingEqMatcher<Real> matcher;

  Matching(const Noting& place, const ::testing::internal::FloatingEqMatcher<Real>& given)
      : Noting(place), matcher(given) {}

  template <class Value>
  ::testing::AssertionResult operator()(const char* text, const Value& value) const {
    const auto result =
        ::testing::internal::MakePredicateFormatterFromMatcher(matcher)(text, value);
    if (!Record::get().is_on()) return result;
    const std::string description = ::testing::DescribeMatcher<Real>(matcher);
    const double expected = static_cast<Real>(number_after(description, "approximately "));
    const double limit = number_after(description, "<= ");
    if (std::isnan(expected)) return result;
    const double ulps = 4 * std::numeric_limits<Real>::epsilon() * std::fabs(expected);
    return note(
        result, "gmock.near", sizeof(Real) == sizeof(float), "EXPECT_THAT", {text},
        {static_cast<double>(value), expected, std::isnan(limit) ? ulps : limit, false, true});
  }
};

template <class Real>
Matching<Real> matching(const Noting& place, ::testing::internal::FloatingEqMatcher<Real> matcher) {
  return Matching<Real>(place, matcher);
}
template <class Matcher>
::testing::internal::PredicateFormatterFromMatcher<Matcher> matching(const Noting&,
                                                                     Matcher matcher) {
  return ::testing::internal::MakePredicateFormatterFromMatcher(std::move(matcher));
}

}  // namespace nearmiss_record

#undef EXPECT_THAT
#undef ASSERT_THAT
#define EXPECT_THAT(value, matcher) \
  EXPECT_PRED_FORMAT1(::nearmiss_record::matching({__FILE__, __LINE__}, matcher), value)
#define ASSERT_THAT(value, matcher) \
  ASSERT_PRED_FORMAT1(::nearmiss_record::matching({__FILE__, __LINE__}, matcher), value)
#endif

#if defined(INTERNAL_CATCH_TEST) && !defined(NEARMISS_RECORD_CATCH2)
#define NEARMISS_RECORD_CATCH2
#ifndef CATCH_REGISTER_LISTENER
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#define NEARMISS_CATCH2_V3
#endif

namespace nearmiss_record {

#ifdef NEARMISS_CATCH2_V3
using CatchListenerBase = ::Catch::EventListenerBase;
using CatchApprox = ::Catch::Approx;
#else
using CatchListenerBase = ::Catch::TestEventListenerBase;
using CatchApprox = ::Catch::Detail::Approx;
#endif

/// Catch2 neither prints nor gives out an `Approx`'s tolerance, so this has the same members.
struct ApproxCopy {
  double epsilon;
  double margin;
  double scale;
  double value;
};

inline ApproxCopy& last_printed_approx() {
  static thread_local ApproxCopy copy;
  return copy;
}

/// The value shows that the copy is of this one, and that the members are still in this order.
inline Limit limit_of_approx(double value) {
  const ApproxCopy& copy = last_printed_approx();
  const bool is_known =
      std::fabs(copy.value - value) <= 1e-12 * std::fabs(value) && copy.scale == 0;
  return is_known ? Limit(copy.margin, copy.epsilon) : Limit(-1);
}

}  // namespace nearmiss_record

namespace Catch {
namespace Detail {
template <>
inline std::string stringify(const ::nearmiss_record::CatchApprox& approx) {
  ::nearmiss_record::ApproxCopy& copy = ::nearmiss_record::last_printed_approx();
  if (sizeof approx == sizeof copy) std::memcpy(&copy, &approx, sizeof copy);
  return ::Catch::StringMaker<::nearmiss_record::CatchApprox>::convert(approx);
}
}  // namespace Detail
}  // namespace Catch

namespace nearmiss_record {

/// Catch2 shows a listener the values only as text, so they are printed with all their digits.
class CatchListener : public CatchListenerBase {
 public:
  template <class Config>
  explicit CatchListener(const Config& config) : CatchListenerBase(config) {
#ifdef NEARMISS_CATCH2_V3
    m_preferences.shouldReportAllAssertions = true;
#endif
  }

  void testRunStarting(const ::Catch::TestRunInfo& info) override {
    CatchListenerBase::testRunStarting(info);
    Record::get().begin("catch2");
  }
  void testCaseStarting(const ::Catch::TestCaseInfo& info) override {
    CatchListenerBase::testCaseStarting(info);
    name_ = info.name;
    Record::get().begin_test();
  }
  void testCaseEnded(const ::Catch::TestCaseStats& stats) override {
    CatchListenerBase::testCaseEnded(stats);
    Record::get().end_test(name_, stats.totals.assertions.failed > 0);
  }
  void testRunEnded(const ::Catch::TestRunStats& stats) override {
    CatchListenerBase::testRunEnded(stats);
    Record::get().end();
  }
#ifdef NEARMISS_CATCH2_V3
  void assertionEnded(const ::Catch::AssertionStats& stats) override {
    note(stats.assertionResult);
  }
#else
  bool assertionEnded(const ::Catch::AssertionStats& stats) override {
    note(stats.assertionResult);
    return true;
  }
#endif

 private:
  /// A result keeps the first text that it is asked for, so that is put back.
  static std::string in_full(const ::Catch::AssertionResult& result) {
    const int direction = std::fegetround();
    std::fesetround(FE_TONEAREST);
    int& of_doubles = ::Catch::StringMaker<double>::precision;
    int& of_floats = ::Catch::StringMaker<float>::precision;
    const int before[] = {of_doubles, of_floats};
    of_doubles = of_floats = 80;
    std::string kept;
    kept.swap(result.m_resultData.reconstructedExpression);
    const std::string text = result.getExpandedExpression();
    kept.swap(result.m_resultData.reconstructedExpression);
    of_doubles = before[0];
    of_floats = before[1];
    std::fesetround(direction);
    return text;
  }

  static void note(const ::Catch::AssertionResult& result) {
    if (!result.hasExpression()) return;
    const std::string source = result.getExpressionInMacro();
    // Printing other operands could crash, as with a pointer past the end of a text.
    const bool has_a_fraction =
        std::adjacent_find(source.begin(), source.end(),
                           [](char first, char second) {
                             return first == '.' && second >= '0' && second <= '9';
                           }) != source.end() &&
        !has_any(source, {"\""});
    const bool is_of_floats = has_any(source, {"pprox", "Within"}) ||
                              (has_any(source, {"=="}) && has_a_fraction) ||
                              (has_any(source, {" < ", " <= "}) && is_about_an_error(source));
    if (!is_of_floats || has_any(source, {"_FALSE", "!"})) return;
    // A matcher keeps its first description too, which must be the one that the reporter prints.
    const bool is_a_matcher = has_any(source, {"_THAT"});
    if (is_a_matcher && !result.succeeded() && !Record::get().is_a_probe()) return;
    last_printed_approx().value = NAN;
    const std::string text = in_full(result);
    const double first = number_after(text, text.compare(0, 7, "Approx(") == 0 ? "== " : "");
    Values values = {first, 0, -1, false, result.succeeded()};
    const char* family = nullptr;
    if (has_any(text, {"Approx( "}) && has_any(text, {"=="})) {
      family = "catch2.approx";
      values.expected = number_after(text, "Approx( ");
      values.allowed = limit_of_approx(values.expected);
    } else if (has_any(text, {" is within "}) && !has_any(text, {" and ", " or "})) {
      family = has_any(text, {"ULPs"}) ? "catch2.equal" : "catch2.within_abs";
      values.expected = number_after(text, " of ");
      if (!has_any(text, {"ULPs"})) values.allowed = number_after(text, " is within ");
    } else if (has_any(text, {" are within "})) {
#ifndef NEARMISS_CATCH2_V3
      return;  // It prints only six digits of the target.
#endif
      family = "catch2.within_rel";
      values.expected = number_after(text, " and ");
      values.allowed = Limit(0, number_after(text, " are within ") / 100);
    } else if (has_any(text, {"=="}) && has_any(text, {"."})) {
      family = "catch2.equal";
      values = {first, number_after(text, "=="), 0, false, values.passes};
    } else if (has_any(text, {"<"}) && has_any(text, {"."}) && first >= 0 &&
               is_about_an_error(source)) {
      family = "bound";
      values = {first, 0, number_after(text, has_any(text, {"<="}) ? "<=" : "<"), true,
                values.passes};
    }
    if (family == nullptr || std::isnan(values.actual) || std::isnan(values.expected)) return;
    const ::Catch::SourceLineInfo place = result.getSourceInfo();
    Record::get().add(
        {place.file, place.line, family,
         text[std::min(text.find_first_of(" \n"), text.size()) - 1] == 'f'},
        [&] { return source; }, values);
  }

  std::string name_;
};

inline bool listen_to_catch2() {
#ifdef NEARMISS_CATCH2_V3
  static const bool is_on =
      Record::get().is_on() && (::Catch::ListenerRegistrar<CatchListener>("nearmiss"), true);
#else
  static const bool is_on =
      Record::get().is_on() && (::Catch::ListenerRegistrar<CatchListener>(), true);
#endif
  return is_on;
}
static const bool kListensToCatch2 = listen_to_catch2();

}  // namespace nearmiss_record
#endif
