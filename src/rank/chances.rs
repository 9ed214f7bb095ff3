//! How likely each kind of link is to be needed, on the scale of the passages that match words,
//! whose chances add up to about 1. These are judgements, checked against real diffs, failures and
//! questions, and not fitted.

/// `--auto` leaves out lines whose chance for each character is below this. It bounds the output at
/// 500,000 characters for each unit of chance, and most of a chance sits in a few passages.
pub const MIN_WORTH: f32 = 2e-6;

/// The chance of the first definition that a diff's new lines use.
pub const USED_BY_CHANGE: f32 = 0.1;
/// The chance of the first caller of a changed function.
pub const CALLER_OF_CHANGE: f32 = 0.1;
/// The chance of the first line that still uses a removed name.
pub const CALLER_OF_REMOVED: f32 = 0.2;
/// The chance of the first definition that named lines use.
pub const USED_BY_NAMED: f32 = 0.05;
/// The chance of the first caller of a definition that is named alone.
pub const CALLER_OF_NAMED: f32 = 0.1;
/// The chance of the first definition that the line of an error uses.
pub const USED_ON_FRAME: f32 = 0.03;
/// The chance of the first definition that the rest of a failing test uses.
pub const USED_BY_FAILING_TEST: f32 = 0.01;
/// The chance, between them, of the definitions that a short prompt writes as code.
pub const WRITTEN_AS_CODE: f32 = 0.6;
/// The same for a long report, which names much in passing.
pub const WRITTEN_IN_REPORT: f32 = 0.03;
/// The chance of the first caller of what a short prompt writes as code.
pub const CALLER_OF_WRITTEN: f32 = 0.05;
/// The chance of a definition whose name has all the words of a question.
pub const NAMED_LIKE_QUESTION: f32 = 0.5;
/// The chance of the first use of what a "where" question finds.
pub const CALLER_OF_LOOKED_UP: f32 = 0.05;
/// The factor on the users of a type or a value, beside the callers of a function.
pub const FOR_TYPE: f32 = 0.15;
/// The factor on a caller that is a test.
pub const FOR_TEST: f32 = 0.3;
/// The share of a matching function's chance that its first caller gets.
pub const FOR_CALLER_OF_MATCH: f32 = 0.1;
/// The share of a matching function's chance that what it uses gets in all.
pub const FOR_CALLEES_OF_MATCH: f32 = 0.5;
/// The factor on those shares when the prompt asks for a change, which is mostly made in one place.
pub const FOR_NEIGHBOURS_IN_CHANGE: f32 = 0.3;
/// The share of its mass that a definition passes on in a walk from a failure.
pub const DAMPING: f32 = 0.8;
/// The factor on matches of words when there is code at hand.
pub const FOR_WORDS_BESIDE_CODE: f32 = 0.2;
/// The factor on matches of words when a short prompt asks for a change.
pub const FOR_WORDS_OF_CHANGE: f32 = 1.9;
/// The same for a long report.
pub const FOR_WORDS_OF_REPORT: f32 = 2.8;
/// The share of the chance that a trace gets when a report quotes it, and also says what is wrong.
pub const FOR_TRACE_IN_REPORT: f32 = 0.3;
/// About how many of the definitions that a diff uses are nearly as likely as the first.
pub const FEW_USED_BY_CHANGE: f32 = 15.0;
/// The same for those that named lines use.
pub const FEW_USED_BY_NAMED: f32 = 8.0;
/// The same for those that a frame of an error uses.
pub const FEW_USED_ON_FRAME: f32 = 4.0;
/// About how many callers are nearly as likely as the first.
pub const FEW_CALLERS: f32 = 6.0;
/// The same for tests.
pub const FEW_TESTS: f32 = 1.0;
