//! A formula is a tree of fractions, scripts and the like. Its letters alone would turn a half
//! into twelve, so it is written as TeX, as on a web page.

use super::xml::Element;

/// An `oMath` element as TeX between dollar signs.
pub fn formula(math: Element) -> String {
    format!("${}$", contents(math).trim())
}

fn contents(parent: Element) -> String {
    parent.children().map(tex).collect()
}

fn tex(element: Element) -> String {
    match element.name() {
        "t" => element.text().into(),
        "del" | "moveFrom" => String::new(),
        "f" => format!("\\frac{{{}}}{{{}}}", operand(element, "num"), operand(element, "den")),
        "sub" => script('_', element),
        "sup" => script('^', element),
        "limLow" => format!("{}_{{{}}}", operand(element, "e"), operand(element, "lim")),
        "limUpp" => format!("{}^{{{}}}", operand(element, "e"), operand(element, "lim")),
        "fName" => contents(element) + " ",
        "rad" => match operand(element, "deg").as_str() {
            "" => format!("\\sqrt{{{}}}", operand(element, "e")),
            degree => format!("\\sqrt[{degree}]{{{}}}", operand(element, "e")),
        },
        "nary" => sign(element, "chr", "∫").to_owned() + &contents(element),
        "acc" => contents(element) + sign(element, "chr", "\u{302}"),
        "bar" => format!("\\overline{{{}}}", contents(element)),
        "d" => {
            let inside = joined(element, "e", sign(element, "sepChr", "|"));
            [sign(element, "begChr", "("), &inside, sign(element, "endChr", ")")].concat()
        }
        "m" => joined(element, "mr", " \\\\ "),
        "mr" => joined(element, "e", " & "),
        "eqArr" => joined(element, "e", " \\\\ "),
        _ => contents(element),
    }
}

fn operand(element: Element, name: &str) -> String {
    element.child(name).map(contents).unwrap_or_default()
}

fn script(mark: char, element: Element) -> String {
    let script = contents(element).replace('\u{200B}', "");
    if script.is_empty() { script } else { format!("{mark}{{{script}}}") }
}

fn joined(element: Element, name: &str, separator: &str) -> String {
    element.children_named(name).map(tex).collect::<Vec<_>>().join(separator)
}

/// One character, or none, from the properties that are an element's first child.
fn sign<'a>(element: Element<'a>, name: &str, usual: &'a str) -> &'a str {
    let given = element.children().next().and_then(|properties| properties.value_of(name));
    given.filter(|sign| sign.chars().nth(1).is_none()).unwrap_or(usual)
}
