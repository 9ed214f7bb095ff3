//! The collector is what a page is drawn on. It strings glyphs into lines as they come.

use hayro_interpret::font::{Glyph, GlyphRun, PositionedGlyph};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::object::{self, Dict};
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask,
};

use super::line::{Place, TextLine};
use super::rules::{MAX_RULES, STRIKE_REACH};
use super::spelling;
use crate::formats::convert::symbol_font::{Typeface, is_private_use};

/// A glyph's own space has this many units to the em.
const UNITS: f64 = 1000.0;
/// Text drawn again within this many ems of itself is there to look bold or shadowed.
const OVERPRINT_SHIFT: f64 = 0.1;
/// No real page has as much text, while a font can map one glyph to any amount.
const MAX_PAGE_TEXT_BYTES: usize = 4 << 20;

impl Place {
    fn new(glyph: &PositionedGlyph, to_page: Affine, mode: WritingMode) -> Self {
        let transform = to_page * glyph.transform();
        let [a, b, c, d, x, y] = transform.as_coeffs();
        let (along, up) = (Vec2::new(a, b), Vec2::new(c, d));
        let (origin, em) = (Point::new(x, y), up.length() * UNITS);
        if mode == WritingMode::Vertical {
            return Self { origin, direction: -up.normalize(), width: em, em, is_struck: false };
        }
        let advance = match &**glyph {
            Glyph::Outline(glyph) => glyph.advance_width(),
            Glyph::Type3(glyph) => glyph.advance_width(),
        };
        let scale = along.length();
        let width = advance.map_or(UNITS / 2.0, f64::from) * scale;
        // The size of a Type 3 font can be anything, as its glyphs bring a scale of their own.
        let is_scaled = matches!(**glyph, Glyph::Type3(_)) && width > 0.0;
        let em = if is_scaled && !(0.1..2.0).contains(&(width / em)) { width * 2.0 } else { em };
        Self { origin, direction: along / scale, width, em, is_struck: false }
    }
}

/// A stretch of content that gives its text itself, as for a ligature or an emoji.
struct ActualText {
    depth: usize,
    /// The text, all of which goes to the stretch's first glyph.
    text: String,
}

pub enum Drawn {
    Line(TextLine),
    /// A call to draw the form or the picture of this name.
    Call {
        name: Vec<u8>,
        to_page: Affine,
    },
}

pub struct Collector {
    area: Rect,
    /// The glyphs whose middles are in these areas are struck.
    pub strikes: Vec<Rect>,
    pub rules: Vec<Rect>,
    to_page: Affine,
    drawn: Vec<Drawn>,
    text_bytes: usize,
    last_glyph: Option<Place>,
    /// The first glyph and the character codes of the last run.
    last_run: Option<(Place, Vec<u32>)>,
    last_tag: Vec<u8>,
    marked_depth: usize,
    actual_text: Option<ActualText>,
}

impl Collector {
    pub fn new(area: Rect, strikes: Vec<Rect>) -> Self {
        Self {
            area,
            strikes,
            rules: Vec::new(),
            to_page: Affine::IDENTITY,
            drawn: Vec::new(),
            text_bytes: 0,
            last_glyph: None,
            last_run: None,
            last_tag: Vec::new(),
            marked_depth: 0,
            actual_text: None,
        }
    }

    /// What `run` draws, in coordinates that `to_page` maps.
    pub fn collect(&mut self, to_page: Affine, run: impl FnOnce(&mut Self)) -> Vec<Drawn> {
        self.to_page = to_page;
        run(self);
        std::mem::take(&mut self.drawn)
    }

    /// Whether the page has more text than can be real, and the rest was dropped.
    pub fn is_flooded(&self) -> bool {
        self.text_bytes > MAX_PAGE_TEXT_BYTES
    }

    fn is_overprint(&mut self, first: Place, glyphs: &[PositionedGlyph]) -> bool {
        let codes: Vec<u32> = glyphs.iter().map(|glyph| glyph.char_code()).collect();
        let is_same = self.last_run.as_ref().is_some_and(|(last, last_codes)| {
            *last_codes == codes && last.origin.distance(first.origin) < OVERPRINT_SHIFT * first.em
        });
        self.last_run = Some((first, codes));
        is_same
    }

    fn add(&mut self, mut place: Place, text: &str) {
        self.text_bytes += text.len() + 1;
        if self.is_flooded() {
            return;
        }
        let reach = STRIKE_REACH * place.em;
        place.is_struck =
            self.strikes.iter().any(|it| it.inflate(0.0, reach).contains(place.middle()));
        let last = self.last_glyph.replace(place);
        if let (Some(Drawn::Line(line)), Some(last)) = (self.drawn.last_mut(), last)
            && line.continue_with(last, place, text)
        {
            return;
        }
        self.drawn.push(Drawn::Line(TextLine::new(place, text)));
    }
}

/// The character of a glyph that its font does not name. It is most often where ASCII has it,
/// except in an embedded TrueType or composite font, whose codes are arbitrary.
fn guess(glyph: &Glyph) -> char {
    let is_arbitrary = matches!(glyph, Glyph::Outline(outline) if outline.font_data().is_some());
    match u8::try_from(glyph.char_code()) {
        _ if is_arbitrary => char::REPLACEMENT_CHARACTER,
        Ok(code) => spelling::in_tex_font(code),
        Err(_) => char::REPLACEMENT_CHARACTER,
    }
}

/// The name of a glyph's font, without the tag of a subset, as in `ABCDEF+SymbolMT`.
fn font_name(glyph: &Glyph) -> Option<String> {
    let Glyph::Outline(outline) = glyph else { return None };
    outline.font_data()?.postscript_name?.rsplit('+').next().map(String::from)
}

/// A symbol font has no Latin letters, so one that is said to draw `c` gives the code that was
/// typed. LibreOffice draws the letters of Symbol with a font of its own.
fn typeface(font: &str, c: char) -> Typeface {
    if font == "OpenSymbol" && c.is_ascii() { Typeface::Symbol } else { Typeface::named(font) }
}

impl<'a> Device<'a> for Collector {
    /// Invisible text counts too: it is how a scan holds what OCR has read.
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let mut buffer = [0; 4];
        let font = run.glyphs().first().and_then(|glyph| font_name(glyph)).unwrap_or_default();
        for (index, glyph) in run.glyphs().iter().enumerate() {
            let place = Place::new(glyph, self.to_page * props.transform, run.writing_mode());
            if index == 0 && self.is_overprint(place, run.glyphs()) {
                return;
            }
            let is_on_page = self.area.inflate(place.em, place.em).contains(place.origin);
            if !is_on_page || !place.direction.is_finite() {
                continue;
            }
            let text = match &mut self.actual_text {
                Some(actual) => Some(BfString::String(std::mem::take(&mut actual.text))),
                None => glyph.as_unicode(),
            };
            match text {
                Some(BfString::String(text)) => self.add(place, &text),
                Some(BfString::Char(c)) if c.is_ascii_alphabetic() || is_private_use(c) => {
                    let typeface = typeface(&font, c);
                    self.add(place, &typeface.shown(c.encode_utf8(&mut buffer)));
                }
                Some(BfString::Char(c)) => self.add(place, c.encode_utf8(&mut buffer)),
                None => self.add(place, guess(glyph).encode_utf8(&mut buffer)),
            }
        }
    }

    fn begin_marked_content(&mut self, tag: &[u8], properties: Option<&Dict<'_>>) {
        tag.clone_into(&mut self.last_tag);
        self.marked_depth += 1;
        if self.actual_text.is_none()
            && let Some(text) = properties.and_then(|all| all.get::<object::String>("ActualText"))
        {
            let text = spelling::text_string(text.as_bytes());
            self.actual_text = Some(ActualText { depth: self.marked_depth, text });
        }
    }

    fn end_marked_content(&mut self) {
        self.actual_text.take_if(|actual| actual.depth == self.marked_depth);
        self.marked_depth = self.marked_depth.saturating_sub(1);
    }

    /// A [`Program`](super::program::Program) strokes its rules, and fills a path for each call.
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let to_page = self.to_page * props.transform;
        if matches!(mode, DrawMode::Stroke(_)) {
            self.rules.push(to_page.transform_rect_bbox(path.control_box()));
            self.rules.truncate(MAX_RULES);
        } else {
            self.drawn.push(Drawn::Call { name: std::mem::take(&mut self.last_tag), to_page });
        }
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
