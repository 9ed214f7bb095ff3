use proptest::prelude::*;

use super::*;
use crate::base::lines::Lines;

struct InMemory<'a>(&'a [(&'a str, &'a str)]);

impl Texts for InMemory<'_> {
    fn read(&self, file: usize) -> Option<String> {
        Some(self.0[file].1.to_owned())
    }

    fn skim(&self, file: usize) -> Option<Vec<u8>> {
        Some(self.0[file].1.into())
    }
}

fn with_project<T>(sources: &[(&str, &str)], look: impl FnOnce(&Project) -> T) -> T {
    let files = Vec::from_iter(sources.iter().map(|&(path, _)| File { path, marked: None }));
    let texts = InMemory(sources);
    let mut project = Project::new(&files, &texts);
    project.narrow_to(&[0]);
    look(&project)
}

/// `path:line` of each definition that the first file's line marked `USE` more likely than not means.
fn meant(sources: &[(&str, &str)]) -> String {
    let line = 1 + sources[0].1.lines().position(|line| line.contains("USE")).unwrap() as u64;
    with_project(sources, |project| {
        let meanings = project.uses(0, Lines::one(line)).into_iter().flat_map(|it| it.meanings);
        let places = meanings.filter(|it| it.probability > 0.5).map(|it| {
            format!(
                "{}:{}",
                sources[it.id.file].0,
                project.definition(it.id).unwrap().1.name_line()
            )
        });
        Vec::from_iter(places).join(" ")
    })
}

/// `template` defines both `Fee` and `Tax`, with a member on its second line.
fn assert_means_member_of_tax(extension: &str, user: &str, template: &str) {
    let [a, b, c] = ["a", "b", "c"].map(|name| format!("{name}.{extension}"));
    let [other, tax] = ["Fee", "Tax"].map(|name| template.replace("NAME", name));
    let meant = meant(&[(&a, user), (&b, &other), (&c, &tax)]);
    assert_eq!(
        Vec::from_iter(meant.split(' ').filter(|it| !it.starts_with(&a))),
        [format!("{c}:2")]
    );
}

#[test]
fn an_import_decides_between_namesakes_under_any_alias() {
    let (right, wrong) = ("def levy():\n    pass\n", "\ndef levy():\n    pass\n");
    for user in [
        "from shop.tax import levy\nlevy() # USE\n",
        "from .tax import (\n    levy as duty,\n)\nduty() # USE\n",
        "import shop.tax as t\nt.levy() # USE\n",
        "from . import tax\ntax.levy() # USE\n",
        "from shop.tax import *\nlevy() # USE\n",
    ] {
        let files = [("shop/cart.py", user), ("other/tax.py", wrong), ("shop/tax.py", right)];
        assert_eq!(meant(&files), "shop/tax.py:1", "{user}");
    }
}

#[test]
fn a_re_export_leads_on() {
    let tax = ("lib/tax/rates.ts", "export function levy() {}\n");
    let namesake = ("lib/old.ts", "export function duty() {}\nexport function levy() {}\n");
    for (index, user) in [
        (
            "export { levy as duty } from './rates.js'\n",
            "import { duty } from '../lib/tax'\nduty() // USE\n",
        ),
        (
            "export * from './rates'\n",
            "import * as tax from '../lib/tax/index'\ntax.levy() // USE\n",
        ),
        (
            "export * from './rates'\n",
            "const { levy: duty } = await import('../lib/tax')\nduty() // USE\n",
        ),
    ] {
        let files = [("app/a.ts", user), ("lib/tax/index.ts", index), tax, namesake];
        assert_eq!(meant(&files), "lib/tax/rates.ts:1", "{user}");
    }
    let default = ("b.js", "export default function levy() {}\n");
    assert_eq!(meant(&[("a.js", "import duty from './b'\nduty() // USE\n"), default]), "b.js:1");
    let files = [
        ("src/main.rs", "fn main() {\n    crate::tax::duty(); // USE\n}\n"),
        ("src/tax/mod.rs", "pub use self::rates::{levy as duty, other};\n"),
        ("src/tax/rates.rs", "pub fn levy() {}\n"),
    ];
    assert_eq!(meant(&files), "src/tax/rates.rs:1");
}

#[test]
fn the_type_of_the_qualifier_decides_between_methods() {
    for (extension, user, class) in [
        (
            "py",
            "def f(t: Tax):\n    t.get() # USE\n",
            "class NAME:\n    def get(self):\n        return 1\n",
        ),
        (
            "ts",
            "function f() {\n  const t = new Tax()\n  t.get() // USE\n}\n",
            "export class NAME {\n  get() { return 1 }\n}\n",
        ),
        (
            "go",
            "package a\nfunc f(t *Tax) {\n\tt.get() // USE\n}\n",
            "package a\nfunc (n *NAME) get() {}\ntype NAME struct{}\n",
        ),
        (
            "rs",
            "fn f(t: &Tax) {\n    t.get(); // USE\n}\n",
            "impl NAME {\n    fn get(&self) {}\n}\nstruct NAME;\n",
        ),
        (
            "java",
            "class A {\n  Tax t;\n  void f() {\n    t.get(); // USE\n  }\n}\n",
            "class NAME {\n  void get() {}\n}\n",
        ),
        (
            "cs",
            "class A {\n  void f(Tax t) {\n    t.get(); // USE\n  }\n}\n",
            "class NAME {\n  void get() {}\n}\n",
        ),
        (
            "cpp",
            "void f(Tax *t) {\n  t->get(); // USE\n}\n",
            "struct NAME {\n  void get() {}\n};\n",
        ),
        ("kt", "fun f(t: Tax) {\n  t.get() // USE\n}\n", "class NAME {\n  fun get() {}\n}\n"),
        ("swift", "func f(t: Tax) {\n  t.get() // USE\n}\n", "class NAME {\n  func get() {}\n}\n"),
        (
            "rb",
            "def f\n  t = Tax.new\n  t.get # USE\nend\n",
            "class NAME\n  def get\n    1\n  end\nend\n",
        ),
        (
            "php",
            "<?php\nfunction f(Tax $t) {\n  $t->get(); // USE\n}\n",
            "<?php class NAME {\n  function get() {}\n}\n",
        ),
    ] {
        assert_means_member_of_tax(extension, user, class);
    }
}

#[test]
fn an_inherited_method_and_the_right_overload_are_found() {
    let user = "class A extends Base {\n  void f() {\n    add(1, 2); // USE\n  }\n}\n";
    let base = "class Base {\n  void add(int a) {}\n  void add(Map<K, V> a, int b) {}\n}\n";
    let other = "class Other {\n  void add(int a, int b) {}\n}\n";
    assert_eq!(
        meant(&[("A.java", user), ("Other.java", other), ("Base.java", base)]),
        "Base.java:3"
    );
}

#[test]
fn a_fixture_comes_from_a_conftest_above_the_test() {
    let (test, fixture) = ("def test_a(cart):\n    cart.add() # USE\n", "def cart():\n    pass\n");
    let files = [
        ("tests/a/test_a.py", test),
        ("tests/b/conftest.py", fixture),
        ("tests/conftest.py", fixture),
    ];
    assert_eq!(meant(&files), "tests/conftest.py:1");
}

#[test]
fn a_mixin_is_a_supertype() {
    for (extension, user, mixin) in [
        (
            "rb",
            "class A\n  include Tax\n  def f\n    get # USE\n  end\nend\n",
            "module NAME\n  def get\n    1\n  end\nend\n",
        ),
        (
            "php",
            "<?php\nclass A {\n  use Tax;\n  function f() {\n    $this->get(); // USE\n  }\n}\n",
            "<?php trait NAME {\n  function get() {}\n}\n",
        ),
    ] {
        assert_means_member_of_tax(extension, user, mixin);
    }
}

#[test]
fn kotlin_imports_a_function_from_its_package() {
    let levy = "fun levy() = 1\n";
    for user in [
        "import shop.tax.levy\nval a = levy() // USE\n",
        "import shop.tax.levy as duty\nval a = duty() // USE\n",
    ] {
        let files = [
            ("src/shop/cart/Cart.kt", user),
            ("src/shop/old/Rates.kt", levy),
            ("src/shop/tax/Rates.kt", levy),
        ];
        assert_eq!(meant(&files), "src/shop/tax/Rates.kt:1", "{user}");
    }
}

#[test]
fn comments_strings_variables_and_libraries_lead_nowhere() {
    let levy =
        ("b.py", "def levy():\n    pass\nclass Box:\n    def get(self):\n        return 1\n");
    for user in [
        "from b import levy\nx = 'levy()' # USE levy()\n",
        "from b import levy\ndef f(levy):\n    return levy # USE\n",
        "from library import levy\nlevy() # USE\n",
        "import os\ndef f(x):\n    return x.get() # USE\n",
    ] {
        assert_eq!(meant(&[("a.py", user), levy]), "", "{user}");
    }
    assert_eq!(
        meant(&[("a.py", "from b import levy\nx = f'{{levy}} {levy()}' # USE\n"), levy]),
        "b.py:1"
    );
    let private = ("b.c", "static int levy(void)\n{\n}\n");
    assert_eq!(meant(&[("a.c", "int f(void)\n{\n\tlevy(); // USE\n}\n"), private]), "");
}

#[test]
fn an_abstract_method_has_the_implementations_of_its_type() {
    let files = [
        ("a.rs", "trait Tax {\n    fn levy(&self);\n}\n"),
        (
            "b.rs",
            "impl Tax for Vat {\n    fn levy(&self) {}\n}\nimpl Fee {\n    fn levy(&self) {}\n}\n",
        ),
    ];
    with_project(&files, |project| {
        let method = DefinitionId { file: 0, index: 1 };
        let (source, definition) = project.definition(method).unwrap();
        assert!(source.is_abstract(definition));
        assert_eq!(project.implementations(method), [DefinitionId { file: 1, index: 1 }]);
    });
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn no_soup_of_tokens_makes_a_panic(
        extension in "py|ts|go|rs|java|c|rb|php|kt|swift|cs|sh",
        code in "((a|b|T|self|super|def|fn|func|class|function|import|from|use|as|return|export|default|require|é) ?|[(){}<>.,:;=*&!'\"`#$\\\\/\\[\\]-]|\n|\n  |a\\(b\\)|T a\\(T b\\) \\{|::|->){0,80}",
    ) {
        let paths = [format!("a.{extension}"), format!("b/T.{extension}")];
        with_project(&[(&paths[0], &code), (&paths[1], &code)], |project| {
            let lines = project.source(0).map_or(0, |source| source.lines.line_count());
            for meaning in project.uses(0, Lines::ALL).into_iter().flat_map(|it| it.meanings) {
                assert!((0.0..=1.0).contains(&meaning.probability));
                project.implementations(meaning.id);
                let subjects = Vec::from_iter(project.subject(meaning.id));
                for caller in project.callers(&subjects, Reach::Everywhere).concat() {
                    assert!((1..=lines).contains(&caller.line));
                    project.source(caller.file).unwrap().block_around(caller.line, 9);
                }
            }
        });
    }
}
