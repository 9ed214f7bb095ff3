//! The awkward forms of Rust, Go, C and C++.

use super::check;

#[test]
fn rust() {
    let text = r#"
//! The crate.
/// A stack.
/// More.
#[derive(Debug)]
pub struct Stack<T> {
    items: Vec<T>,
}
impl<'a, T> Iterator for &'a mut Stack<T>
where
    T: Copy,
{
    type Item = T;
    fn next(&mut self) -> Option<T> {
        const STEP: u8 = 1;
        None
    }
}
trait Shape {
    fn area(&self) -> f64;
}
macro_rules! square {
    ($x:expr) => { $x * $x };
}
const KEY: &str = "[REDACTED:key]"; // Trailing.
enum Color {
    Red,
}
"#;
    let expected = [
        ("Stack", "2-17"),
        ("Stack::next", "8 13-16"),
        ("Iterator::next", "8 13-16"),
        ("STEP", "8 13-14"),
        ("Shape.area", "18-19"),
        ("square", "21-23"),
        ("KEY", "24"),
        ("Color", "25-27"),
        ("Color::Red", "25-26"),
        ("items", ""),
    ];
    check("a.rs", text, "2 5 8-10 12-13 18-19 21 24-25", &expected);
}

#[test]
fn go() {
    let text = "
package a

// List holds things.
type List[T any] struct {
	items []T
}
func (l *List[T]) Push(
	item T,
) {
	var local = 1
}
const (
	// Low is first.
	Low Level = iota
	Mid, High = 1, 2
)
type Reader interface {
	Read() error
}
";
    let expected = [
        ("List", "3-6"),
        ("List.Push", "7-11"),
        ("Low", "12-14"),
        ("High", "12 15"),
        ("Reader.Read", "17-18"),
        ("local", ""),
    ];
    check("a.go", text, "3-4 7-9 12-15 17-18", &expected);
}

#[test]
fn c_behind_macros() {
    let text = "
static int __init setup(char __user *arg);
/**
 * setup() - Starts up.
 */
static int __init setup(char __user *arg)
	__acquires(lock)
{
#ifdef A
	for_each(a) {
#else
	if (b) {
#endif
#define INNER 1
	}
}
SYSCALL_DEFINE2(kill, pid_t, pid,
		int, sig)
{
	return 0;
}
#ifdef CONFIG_X
typedef struct {
	int (*open)(void);
} ops_t;
#endif
#define MAX(a, b) \\
	((a) > (b))
static const struct ops table[] = {
	{ 1 },
};
enum {
	FIRST,
};
void (*handler(int sig))(int) { return 0; }
static DEFINE_MUTEX(big_lock);
";
    let expected = [
        ("setup", "2-15"),
        ("INNER", "5 13"),
        ("kill", "16-20"),
        ("ops_t", "22-24"),
        ("MAX", "26-27"),
        ("table", "28-30"),
        ("FIRST", "31-32"),
        ("handler", "34"),
        ("big_lock", "35"),
        ("open", ""),
    ];
    check("a.c", text, "1 3 5 16-17 22 24 26 28 31 34-35", &expected);
}

#[test]
fn cpp_in_a_header() {
    let text = "
LIB_BEGIN_NAMESPACE
namespace a::b {
/// A box.
template <typename T>
class LIB_API Box : public Base {
 public:
  Box();
  ~Box() {}
  const T& get() const;
  bool operator<(const Box& other) const;
  static constexpr int kSize = 1;
 private:
  int count_;
};
template <typename T>
const T& Box<T>::get() const {
  return value;
}
using Id = int;
}
TEST(BoxTest, Opens) {
  auto f = [] {};
}
";
    let expected = [
        ("Box", "2-14"),
        ("a::b::Box::get", "2 5 9 15-18"),
        ("Box::~Box", "2 5 8"),
        ("kSize", "2 5 11"),
        ("Id", "2 19"),
        ("Opens", "21-23"),
        ("count_", ""),
    ];
    for path in ["a.h", "a.cpp"] {
        check(path, text, "2-5 7-11 15-16 19 21", &expected);
    }
}
