//! Reads a page by running its program, and those of the forms that it calls. A form is a piece
//! of drawing that can be used again: a letterhead, a figure, the value in a field.

use std::collections::BTreeMap;
use std::rc::Rc;

use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro_interpret::hayro_syntax::page::{Page, Resources};
use hayro_interpret::kurbo::{Affine, Rect};
use hayro_interpret::{Context, InterpreterCache, InterpreterSettings, TransformExt, interpret};

use super::annotations::{self, appearance, matrix, rectangle};
use super::fields::{self, Answer, Widget};
use super::glyphs::{Collector, Drawn};
use super::limits::{Integrity, Limits};
use super::line::TextLine;
use super::program::Program;
use super::rules;
use crate::formats::convert::ConvertError;
use crate::formats::convert::prose::comment;

/// This limit ends a form that calls itself.
const MAX_FORM_DEPTH: usize = 32;
/// What starting a program costs, in bytes. Thirty forms that each call the next one twice are a
/// small file, and would take hours.
const COST_OF_A_RUN: usize = 256;
/// About how many comparisons of two places take the time that one byte of a program does.
const COMPARISONS_PER_BYTE: usize = 32;

#[derive(Default)]
pub struct Reading {
    pub lines: Vec<TextLine>,
    pub comments: Vec<String>,
    pub has_picture: bool,
    pub has_curves: bool,
    /// Whether some of the page was lost.
    pub is_damaged: bool,
}

struct Form<'a> {
    program: Program,
    matrix: Affine,
    /// A form without resources of its own has those of its caller.
    resources: Option<Resources<'a>>,
}

/// What the pages of one file share.
pub struct PageReader<'a> {
    limits: Limits<'a>,
    fonts: InterpreterCache<'a>,
    /// The forms that have been read, with `None` for a picture.
    forms: BTreeMap<ObjectIdentifier, Option<Rc<Form<'a>>>>,
    /// Whether the file asks a viewer to draw its fields afresh from their values.
    pub are_appearances_stale: bool,
}

/// A page while it is drawn.
struct Canvas<'a> {
    context: Context<'a>,
    collector: Collector,
    reading: Reading,
}

impl<'a> PageReader<'a> {
    pub fn new(limits: Limits<'a>) -> Self {
        Self {
            limits,
            fonts: InterpreterCache::new(),
            forms: BTreeMap::new(),
            are_appearances_stale: false,
        }
    }

    pub fn read(&mut self, page: &Page<'a>) -> Result<Reading, ConvertError> {
        let mut annotations = Vec::new();
        for annotation in page.raw().get::<Array>("Annots").unwrap_or_default().iter::<Object>() {
            self.limits.spend(COST_OF_A_RUN)?;
            annotations.extend(annotation.into_dict().filter(annotations::is_shown));
        }
        // With the page turned as a viewer turns it, and y growing downward.
        let to_page = page.initial_transform(true).to_kurbo();
        let program = self.program(contents(page.raw()))?;
        let mut canvas = self.canvas(page, Vec::new());
        self.run(&mut canvas, &program, page.resources(), to_page, 0)?;

        let mut strikes = rules::joined(&canvas.collector.rules);
        self.spend_on_comparing(strikes.len(), &canvas.reading.lines)?;
        strikes.retain(|&rule| canvas.reading.lines.iter().any(|line| rules::strikes(rule, line)));
        for strike_out in annotations.iter().filter(|it| annotations::is_strike_out(it)) {
            strikes.extend(self.marked_areas(strike_out, to_page)?);
        }
        // Part of a word may be struck, and only while it is drawn are its glyphs' places known.
        if !strikes.is_empty() {
            canvas = self.canvas(page, strikes);
            self.run(&mut canvas, &program, page.resources(), to_page, 0)?;
        }
        self.read_annotations(&mut canvas, &annotations, page.resources(), to_page)?;
        canvas.reading.is_damaged |= canvas.collector.is_flooded();
        Ok(canvas.reading)
    }

    fn canvas(&self, page: &Page<'a>, strikes: Vec<Rect>) -> Canvas<'a> {
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        // These take a missing font from those compiled in, never from the system.
        let settings = InterpreterSettings::default();
        let context = Context::new(Affine::IDENTITY, area, &self.fonts, page.xref(), settings);
        Canvas { context, collector: Collector::new(area, strikes), reading: Reading::default() }
    }

    /// Pays for comparing each of `count` areas with each word of `lines`.
    fn spend_on_comparing(&mut self, count: usize, lines: &[TextLine]) -> Result<(), ConvertError> {
        let words: usize = lines.iter().map(|line| 1 + line.words.len()).sum();
        self.limits.spend(count.saturating_mul(words) / COMPARISONS_PER_BYTE)
    }

    fn marked_areas(&mut self, markup: &Dict, to_page: Affine) -> Result<Vec<Rect>, ConvertError> {
        let areas = annotations::marked_areas(markup, to_page);
        self.limits.spend(size_of_val(&areas[..]))?;
        Ok(areas)
    }

    fn read_comment(
        &mut self,
        reading: &mut Reading,
        annotation: &Dict,
        is_drawn: bool,
        to_page: Affine,
    ) -> Result<(), ConvertError> {
        let Some(text) = annotations::remark(annotation, is_drawn) else { return Ok(()) };
        let areas = self.marked_areas(annotation, to_page)?;
        self.spend_on_comparing(1 + areas.len(), &reading.lines)?;
        let author = annotations::string(annotation, "T");
        self.limits.spend(text.len() + author.len())?;
        reading.comments.push(comment(&author, &annotations::quote(&areas, &reading.lines), &text));
        Ok(())
    }

    fn read_annotations(
        &mut self,
        canvas: &mut Canvas<'a>,
        annotations: &[Dict<'a>],
        resources: &Resources<'a>,
        to_page: Affine,
    ) -> Result<(), ConvertError> {
        let mut answers = Vec::new();
        for annotation in annotations {
            let (widget, first_line) = (Widget::new(annotation), canvas.reading.lines.len());
            if widget.as_ref().is_none_or(Widget::is_best_as_drawn)
                && let Some((stream, placing)) = appearance(annotation)
                && let Some(form) = self.form(stream)?
            {
                self.run_form(canvas, &form, resources, to_page * placing, 1)?;
            }
            let is_drawn = canvas.reading.lines.len() > first_line;
            self.read_comment(&mut canvas.reading, annotation, is_drawn, to_page)?;
            let Some((widget, area)) = widget.zip(rectangle(annotation, "Rect")) else { continue };
            let drawn = canvas.reading.lines.drain(first_line..).map(|line| line.joined());
            let (drawn, value) = (Vec::from_iter(drawn).join(" "), widget.value());
            self.limits.spend(widget.stored_bytes() + value.len())?;
            let is_stale = self.are_appearances_stale && !value.is_empty();
            let text = if is_stale || drawn.trim().is_empty() { value } else { drawn };
            if !text.trim().is_empty() {
                let area = to_page.transform_rect_bbox(area);
                answers.push(Answer { text, area, is_tick: widget.is_tick() });
            }
        }
        if !answers.is_empty() {
            // Each answer is compared with each line, and with the words of one.
            let words: usize = canvas.reading.lines.iter().map(|line| 1 + line.words.len()).sum();
            self.limits.spend(answers.len().saturating_mul(words + answers.len()))?;
            fields::place(answers, &mut canvas.reading.lines);
        }
        Ok(())
    }

    fn run(
        &mut self,
        canvas: &mut Canvas<'a>,
        program: &Program,
        resources: &Resources<'a>,
        to_page: Affine,
        depth: usize,
    ) -> Result<(), ConvertError> {
        canvas.reading.has_picture |= program.has_picture;
        canvas.reading.has_curves |= program.has_curves;
        canvas.reading.is_damaged |= program.is_damaged;
        if !program.may_show_text || depth > MAX_FORM_DEPTH {
            return Ok(());
        }
        let cost_per_byte = 1 + canvas.collector.strikes.len() / COMPARISONS_PER_BYTE;
        self.limits
            .spend(COST_OF_A_RUN + program.instructions.len().saturating_mul(cost_per_byte))?;
        for name in &program.fonts {
            if let Some(font) = Name::new(name).and_then(|name| resources.get_font(&name)) {
                canvas.reading.is_damaged |= self.limits.admit_font(&font)? != Integrity::Whole;
            }
        }
        let instructions = TypedIter::new(&program.instructions);
        let drawn = canvas.collector.collect(to_page, |collector| {
            interpret(instructions, resources, &mut canvas.context, collector);
        });
        for item in drawn {
            match item {
                Drawn::Line(line) => canvas.reading.lines.push(line),
                Drawn::Call { name, to_page } => match self.named_form(resources, &name)? {
                    Some(form) => self.run_form(canvas, &form, resources, to_page, depth + 1)?,
                    None => canvas.reading.has_picture = true,
                },
            }
        }
        Ok(())
    }

    fn run_form(
        &mut self,
        canvas: &mut Canvas<'a>,
        form: &Form<'a>,
        inherited: &Resources<'a>,
        to_page: Affine,
        depth: usize,
    ) -> Result<(), ConvertError> {
        let resources = form.resources.as_ref().unwrap_or(inherited);
        self.run(canvas, &form.program, resources, to_page * form.matrix, depth)
    }

    fn named_form(
        &mut self,
        resources: &Resources<'a>,
        name: &[u8],
    ) -> Result<Option<Rc<Form<'a>>>, ConvertError> {
        let id = resources.x_objects.get_ref(name);
        if let Some(known) = id.and_then(|id| self.forms.get(&id.into())) {
            return Ok(known.clone());
        }
        match resources.x_objects.get(name) {
            Some(stream) => self.form(stream),
            None => Ok(None),
        }
    }

    fn form(&mut self, stream: Stream<'a>) -> Result<Option<Rc<Form<'a>>>, ConvertError> {
        let (id, dict) = (stream.obj_id(), stream.dict().clone());
        if let Some(known) = self.forms.get(&id) {
            return Ok(known.clone());
        }
        let mut form = None;
        // A picture has a width, and is never unpacked.
        if !dict.contains_key("Width") {
            let resources = dict.get("Resources").map(Resources::new);
            let program = self.program(vec![Some(stream)])?;
            form = Some(Rc::new(Form { program, matrix: matrix(&dict), resources }));
        }
        self.forms.insert(id, form.clone());
        Ok(form)
    }

    /// Joins `streams` into one program, since an instruction may start in one and end in the next.
    fn program(&mut self, streams: Vec<Option<Stream<'a>>>) -> Result<Program, ConvertError> {
        let (mut source, mut has_gap) = (Vec::new(), false);
        for stream in streams {
            has_gap |= match stream {
                Some(stream) => self.limits.unpack(&stream, &mut source)? != Integrity::Whole,
                None => true,
            };
            source.push(b'\n');
        }
        let mut program = Program::new(&source);
        program.is_damaged |= has_gap;
        Ok(program)
    }
}

/// The streams of a page's program, with `None` for any that is missing.
fn contents<'a>(page: &Dict<'a>) -> Vec<Option<Stream<'a>>> {
    match page.get::<Array>("Contents") {
        Some(list) => {
            let mut streams: Vec<_> = list.iter::<Object>().map(Object::into_stream).collect();
            streams.resize(list.raw_iter().count(), None);
            streams
        }
        None if page.contains_key("Contents") => vec![page.get("Contents")],
        None => Vec::new(),
    }
}
