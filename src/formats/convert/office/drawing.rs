//! A drawing is what an Office file places among its text. Of a chart or a diagram the text
//! holds only a reference to another entry, which has the words and the figures.

use super::number_format::NumberFormat;
use super::package::{Package, Relationships};
use super::runs::read_runs;
use super::xml::Element;
use crate::formats::convert::ConvertError;
use crate::formats::convert::prose::{Phrase, table_row};
use crate::formats::convert::writer::{PICTURE, one_line};

/// The most empty cells that are written to keep the values of a series in their columns.
const MAX_EMPTY_POINTS: usize = 64;
/// An outer category is repeated over each of its inner ones, unless it is longer than this.
const MAX_REPEATED_BYTES: usize = 100;
const MAX_OUTER_LEVELS: usize = 8;

/// The lines of the chart or diagram that a `graphicData` element refers to.
pub fn referred_lines(
    graphic: Element,
    package: &mut Package,
    relationships: &Relationships,
) -> Result<Vec<String>, ConvertError> {
    if let Some(id) = graphic.child("chart").and_then(|chart| chart.attribute(":id")) {
        return Ok(chart(package.optional_xml(relationships.with_id(id))?.root()));
    }
    if let Some(id) = graphic.child("relIds").and_then(|ids| ids.attribute("dm")) {
        return Ok(diagram(package.optional_xml(relationships.with_id(id))?.root()));
    }
    Ok(Vec::new())
}

/// The line for a picture that has alternative text, from the element that names the picture.
pub fn picture(properties: Element) -> Option<String> {
    let description = one_line(properties.attribute("descr")?);
    if description.is_empty() { None } else { Some(format!("[picture: {description}]")) }
}

/// The mark for an embedded object, such as an equation of MathType, which has no text to read.
pub fn object(program: Option<&str>) -> String {
    match program.map(one_line) {
        Some(program) if program.starts_with("Equation") => "[an equation, not converted]".into(),
        Some(program) if !program.is_empty() => format!("[an object of {program}, not converted]"),
        _ => "[an embedded object, not converted]".into(),
    }
}

/// A line for each text box, picture and chart at an anchor on a sheet. A chart's figures are in
/// the cells.
pub fn marks(anchor: Element) -> Vec<String> {
    let texts = anchor.descendants_named("txBody").map(paragraphs).filter(|it| !it.is_empty());
    let mut marks = Vec::from_iter(texts.map(|text| format!("[text box: {text}]")));
    for found in anchor.descendants_named("nvPicPr") {
        marks.push(found.child("cNvPr").and_then(picture).unwrap_or(PICTURE.into()));
    }
    marks.extend(anchor.descendants_named("chart").next().map(|_| "[chart]".into()));
    marks
}

/// A table with a row for each series, under a row for each level of their categories.
fn chart(root: Element) -> Vec<String> {
    let mut lines = match root.path(&["chart", "title"]).map(words) {
        Some(title) if !title.is_empty() => vec![format!("[chart: {title}]")],
        _ => vec!["[chart]".into()],
    };
    let axes = root.path(&["chart", "plotArea"]).into_iter().flat_map(Element::children);
    let titles = axes.filter_map(|axis| axis.child("title")).map(words);
    lines.extend(titles.filter(|it| !it.is_empty()).map(|title| format!("[axis: {title}]")));
    let is_1904 = root.switch("date1904") == Some(true);
    let mut last_header = Vec::new();
    for series in root.descendants_named("ser") {
        let categories = series.child("cat").or(series.child("xVal"));
        let header = categories.map(|found| category_rows(found, is_1904)).unwrap_or_default();
        if header != last_header {
            lines.extend(header.clone());
            last_header = header;
        }
        let name = series.child("tx").and_then(|name| name.descendants_named("v").next());
        for (label, points) in [
            (name.map_or("", Element::text), series.child("val").or(series.child("yVal"))),
            ("(size)", series.child("bubbleSize")),
        ] {
            let Some(points) = points else { continue };
            let mut cells = cells(points, is_1904);
            cells[0] = label.into();
            lines.extend(table_row(&cells));
        }
    }
    lines
}

/// The outermost level comes first. It is stored last, with a label only where each group starts.
fn category_rows(categories: Element, is_1904: bool) -> Vec<String> {
    let mut levels = categories.descendants_named("lvl");
    let finest = cells(levels.next().unwrap_or(categories), is_1904);
    let mut rows = Vec::from_iter(table_row(&finest));
    // Each level is as wide as the finest, so their number needs a bound.
    for level in levels.take(MAX_OUTER_LEVELS) {
        let mut labels = vec![String::new(); finest.len()];
        for point in level.children_named("pt") {
            let label =
                labels.get_mut((point.number("idx").unwrap_or(0) as usize).saturating_add(1));
            if let (Some(label), Some(text)) = (label, point.child("v")) {
                *label = text.text().into();
            }
        }
        for index in 1..labels.len() {
            if labels[index].is_empty() && labels[index - 1].len() <= MAX_REPEATED_BYTES {
                labels[index] = labels[index - 1].clone();
            }
        }
        rows.extend(table_row(&labels));
    }
    rows.reverse();
    rows
}

/// An empty cell for a name, and then each of the `points` in its column and its format.
fn cells(points: Element, is_1904: bool) -> Vec<String> {
    let numbers = points.path(&["numRef", "numCache"]).or(points.child("numLit"));
    let code = numbers.map(|numbers| numbers.child("formatCode").map_or("", Element::text));
    let format = code.map(|code| NumberFormat::parse(code, is_1904));
    let mut cells = vec![String::new()];
    for (count, point) in points.descendants_named("pt").enumerate() {
        let index = point.number("idx").unwrap_or(0) as usize;
        cells.resize(cells.len().max(1 + index.min(count + MAX_EMPTY_POINTS)), String::new());
        let own = point.attribute("formatCode").map(|code| NumberFormat::parse(code, is_1904));
        let stored = point.child("v").map_or("", Element::text);
        cells.push(own.as_ref().or(format.as_ref()).map_or(stored.into(), |it| it.apply(stored)));
    }
    cells
}

fn diagram(root: Element) -> Vec<String> {
    let points = root.child("ptLst").into_iter().flat_map(Element::children);
    points.map(words).filter(|text| !text.is_empty()).map(|text| format!("- {text}")).collect()
}

fn words(holder: Element) -> String {
    holder.child("t").or(holder.path(&["tx", "rich"])).map(paragraphs).unwrap_or_default()
}

/// The paragraphs of a text body, on one line.
pub fn paragraphs(body: Element) -> String {
    let mut text = String::new();
    for paragraph in body.children() {
        let mut phrase = Phrase::default();
        read_runs(paragraph, &mut phrase);
        text.extend([&phrase.finish(), " "]);
    }
    one_line(&text)
}
