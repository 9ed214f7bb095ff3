//! A drawing is what Word and PowerPoint place among their text. Of a chart or a diagram they
//! hold only a reference to another entry, which has the words and the figures.

use super::package::{Package, Relationships};
use super::prose::table_row;
use super::xml::Element;
use crate::formats::convert::ConvertError;
use crate::formats::convert::writer::one_line;

/// The most empty cells that are written to keep the values of a series in their columns.
const MAX_EMPTY_POINTS: usize = 64;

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

/// A table with a row for each series, under a row of their categories.
fn chart(root: Element) -> Vec<String> {
    let mut lines = match root.path(&["chart", "title"]).map(words) {
        Some(title) if !title.is_empty() => vec![format!("[chart: {title}]")],
        _ => vec!["[chart]".into()],
    };
    let mut last_header = None;
    for series in root.descendants_named("ser") {
        let header = series_row(String::new(), series.child("cat").or(series.child("xVal")));
        if header != last_header {
            lines.extend(header.clone());
            last_header = header;
        }
        let name = series.child("tx").and_then(|name| name.descendants_named("v").next());
        let name = name.map_or("", Element::text).into();
        lines.extend(series_row(name, series.child("val").or(series.child("yVal"))));
    }
    lines
}

fn series_row(name: String, points: Option<Element>) -> Option<String> {
    let points = points?;
    // Of categories in several levels, the first level is the finest.
    let points = points.descendants_named("lvl").next().unwrap_or(points);
    let mut cells = vec![name];
    for (count, point) in points.descendants_named("pt").enumerate() {
        let index = point.attribute("idx").and_then(|index| index.parse().ok()).unwrap_or(0_usize);
        cells.resize(cells.len().max(1 + index.min(count + MAX_EMPTY_POINTS)), String::new());
        cells.push(point.child("v").map_or("", Element::text).into());
    }
    table_row(&cells)
}

fn diagram(root: Element) -> Vec<String> {
    let points = root.child("ptLst").into_iter().flat_map(Element::children);
    points.map(words).filter(|text| !text.is_empty()).map(|text| format!("- {text}")).collect()
}

fn words(holder: Element) -> String {
    let mut text = String::new();
    let body = holder.child("t").or(holder.path(&["tx", "rich"]));
    for paragraph in body.into_iter().flat_map(Element::children) {
        text.extend(paragraph.descendants_named("t").map(Element::text));
        text.push(' ');
    }
    one_line(&text)
}
