#include "fix/declined.hpp"

namespace nearmiss::fix {

DeclineWords words_for(DeclineReason reason) {
  constexpr std::string_view kByHand = "Set the tolerance by hand.";
  switch (reason) {
    case DeclineReason::beside_a_bug:
      return {"the edit would also loosen a test that looks like a bug",
              "Settle that test first; the report says why it is suspect."};
    case DeclineReason::unclear:
      return {"it is unclear whether this is rounding",
              "The report says what would settle it. --unclear applies it all the same."};
    case DeclineReason::tf32:
      return {"TF32 causes this, and an edit would loosen the test on CPUs too",
              "Turn TF32 off for the test, or name that GPU with --when."};
    case DeclineReason::no_location:
      return {"the log leads to no test function of that name",
              "Set the tolerance by hand. If the log has no tracebacks, turn them on."};
    case DeclineReason::outside_root:
      return {"the test is not below the root", "Name the project's checkout with --root."};
    case DeclineReason::ambiguous_path:
      return {"the path is ambiguous", "Name a narrower folder with --root."};
    case DeclineReason::unreadable:
      return {"the file cannot be read as source", kByHand};
    case DeclineReason::changed:
      return {"the file has changed since the log was written, or this edit is made already",
              "Run the tests again, and use the new log."};
    case DeclineReason::unsupported_assertion:
      return {"this kind of assertion is not edited automatically", "Write the change by hand."};
    case DeclineReason::tolerance_not_found:
      return {"the tolerance in the log could not be traced to the source", kByHand};
    case DeclineReason::ambiguous_call:
      return {"the log fits several assertions in the test alike",
              "Find the one that failed, and set its tolerance by hand."};
    case DeclineReason::may_be_stale:
      return {"the log cannot show that the source still has the tolerance that failed",
              "Use --rerun, or set the tolerance by hand."};
    case DeclineReason::shared:
      return {"other tests share the tolerance, and the test has no way to give its own",
              "Let the test pass a value of its own. --shared edits it for all of them."};
    case DeclineReason::shared_in_helper:
      return {"the helper checks other values against the tolerance, and it would grow a lot",
              "Give the helper's failing assertion its own. --shared edits it all the same."};
    case DeclineReason::used_by_tested_code:
      return {"the code under test gets the same value, so an edit would change its result",
              "Give the assertion a tolerance of its own."};
    case DeclineReason::several_types:
      return {"the assertion serves several dtypes or classes, and nothing there tells them apart",
              "Say how with --when, as in --when 'DTYPE == torch.float32', or branch by hand."};
    case DeclineReason::other_rows:
      return {
          "the case's own figure has other uses, and an edit of the assertion would move its other "
          "cases too far",
          "Give this assertion a column of its own."};
    case DeclineReason::exact_cases:
      return {"other cases pass this exact comparison, and may hold integers or other magnitudes",
              "Give the failing case a comparison of its own."};
    case DeclineReason::small_values:
      return {"one absolute bound serves several values, and would stop checking the small ones",
              "Keep the expected value in a variable, and scale the bound by its size."};
    case DeclineReason::other_jobs:
      return {"another job passes this test, and the edit would loosen it there a lot",
              "Say which job needs it with --when. --shared edits it for all of them."};
    case DeclineReason::too_coarse:
      return {
          "the next figure that the source can take is looser than the data or the configuration "
          "allows",
          "Use an assertion that takes an absolute tolerance."};
    case DeclineReason::needed_by_others:
      return {"other cases or assertions share the tolerance, and may need all of it",
              "Give this one a tolerance of its own."};
    case DeclineReason::not_measured:
      return {"its noise was not measured",
              "Record with --noise. If no further run moves it, set the tolerance by hand."};
    case DeclineReason::unseeded:
      return {"its result differs from run to run", "Fix the seed, and record again."};
    case DeclineReason::varies:
      return {"its tolerance differs from round to round of a loop", kByHand};
    case DeclineReason::unseen_cases:
      return {"some of its cases were skipped, or compare values that are no floats",
              "Add a record where they run, or set the tolerance by hand."};
    case DeclineReason::far_off:
      return {"its error or its noise is too large for a tolerance that zeros would fail",
              "Check the result and the expected value."};
    case DeclineReason::directive:
      return {"a preprocessor directive stands inside the call", kByHand};
    case DeclineReason::other_operands:
      return {"the call has arguments that would mean something else after the edit",
              "Write the change by hand."};
    case DeclineReason::missing_name:
      return {"the file cannot name the function that is needed",
              "Import it, and depend on its library if the project does not."};
    case DeclineReason::unknown_in_condition:
      return {"the test cannot see a name in the condition of --when", "Import it in that file."};
    case DeclineReason::takes_no_condition:
      return {"this assertion's edit cannot depend on the condition of --when",
              "Write the branch by hand."};
    case DeclineReason::bad_condition:
      return {"the condition of --when is no expression", "Write it as it would follow an `if`."};
    case DeclineReason::condition_is_false:
      return {
          "the test has this condition, and failed with the tolerance for where it is false",
          "Run the tests again if the log is older. Else give a condition that holds in this job."};
    case DeclineReason::does_not_parse:
      return {"the edit did not parse, and was taken back", kByHand};
    case DeclineReason::read_only:
      return {"the file is read-only", "Make it writable, or leave out --write for a patch."};
    case DeclineReason::broke_the_run:
      break;
  }
  return {"an edit in this file broke the build or a passing test, and was taken back", kByHand};
}

}  // namespace nearmiss::fix
