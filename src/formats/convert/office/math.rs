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
        "f" if has_no_bar(element) => {
            format!("{{{} \\atop {}}}", operand(element, "num"), operand(element, "den"))
        }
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
        "bar" if property(element, "pos") != Some("top") => {
            format!("\\underline{{{}}}", contents(element))
        }
        "r" if property(element, "scr") == Some("double-struck") => {
            format!("\\mathbb{{{}}}", contents(element))
        }
        "bar" => format!("\\overline{{{}}}", contents(element)),
        "d" => binomial(element).unwrap_or_else(|| {
            let inside = joined(element, "e", sign(element, "sepChr", "|"));
            [sign(element, "begChr", "("), &inside, sign(element, "endChr", ")")].concat()
        }),
        "m" => joined(element, "mr", " \\\\ "),
        "mr" => joined(element, "e", " & "),
        "eqArr" => joined(element, "e", " \\\\ "),
        _ => contents(element),
    }
}

/// Whether a fraction only stacks its two parts.
fn has_no_bar(fraction: Element) -> bool {
    fraction.child("fPr").and_then(|properties| properties.value_of("type")) == Some("noBar")
}

/// A binomial coefficient is stored as round brackets around a fraction with no bar.
fn binomial(brackets: Element) -> Option<String> {
    let inside = brackets.children_named("e").flat_map(Element::children);
    let mut inside = inside.filter(|child| child.name() != "ctrlPr");
    let stack = inside.next().filter(|&first| has_no_bar(first))?;
    if inside.next().is_some() || sign(brackets, "begChr", "(") != "(" {
        return None;
    }
    Some(format!("\\binom{{{}}}{{{}}}", operand(stack, "num"), operand(stack, "den")))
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

/// An element's properties are its first child.
fn property<'a>(element: Element<'a>, name: &str) -> Option<&'a str> {
    element.children().next()?.value_of(name)
}

/// One character, or none, from an element's properties.
fn sign<'a>(element: Element<'a>, name: &str, usual: &'a str) -> &'a str {
    property(element, name).filter(|sign| sign.chars().nth(1).is_none()).unwrap_or(usual)
}
