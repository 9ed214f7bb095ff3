//! A tag is an element's name, reduced to the distinctions that text needs.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// Not an element: a run of characters.
    Text,
    /// `b`, `span`, and every name that is not known.
    Inline,
    Anchor,
    Code,
    Sup,
    Sub,
    Button,
    /// An element whose content is not for reading: `script`, `select`, `template`.
    Opaque,
    /// A form control that takes typing or a choice.
    Field,
    Checkbox,
    /// `img` or `svg`.
    Image,
    /// Not an element: the words that stand in for an image or an icon.
    Label,
    /// `math`, or a script or an image that stands for a formula.
    Formula,
    /// The source of the formula that it lies in.
    Tex,
    Notation(Notation),
    Title,
    /// The comments that React puts around a part that may come later.
    BoundaryStart,
    BoundaryEnd,
    Noscript,
    Break,
    Rule,
    /// A block that no rule tells from the others, such as `blockquote`.
    Block,
    Div,
    Section,
    Article,
    Main,
    Header,
    Footer,
    Nav,
    Aside,
    Form,
    Details,
    Summary,
    Caption,
    Paragraph,
    Heading(u8),
    Pre,
    List,
    Item,
    Definitions,
    Term,
    Definition,
    Table,
    RowGroup,
    Row,
    Cell,
}

/// How a MathML element arranges its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Plain,
    Fraction,
    SquareRoot,
    Root,
    Above,
    Below,
    BelowAndAbove,
    Matrix,
    MatrixRow,
}

impl Tag {
    /// `name` is that of an HTML element, in lower case.
    pub fn named(name: &str) -> Self {
        match name {
            "a" => Self::Anchor,
            "code" | "tt" | "kbd" | "samp" | "var" => Self::Code,
            "sup" => Self::Sup,
            "sub" => Self::Sub,
            "button" => Self::Button,
            "script" | "style" | "template" | "iframe" | "noembed" | "noframes" | "select"
            | "datalist" | "video" | "audio" | "canvas" | "rp" => Self::Opaque,
            "input" | "textarea" => Self::Field,
            "img" => Self::Image,
            "title" => Self::Title,
            "noscript" => Self::Noscript,
            "br" => Self::Break,
            "hr" => Self::Rule,
            "blockquote" | "figure" | "address" | "center" | "fieldset" | "legend" | "hgroup"
            | "dialog" | "caption" => Self::Block,
            "div" => Self::Div,
            "section" => Self::Section,
            "article" => Self::Article,
            "main" => Self::Main,
            "header" => Self::Header,
            "footer" => Self::Footer,
            "nav" => Self::Nav,
            "aside" => Self::Aside,
            "form" => Self::Form,
            "details" => Self::Details,
            "summary" => Self::Summary,
            "figcaption" => Self::Caption,
            "p" => Self::Paragraph,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Self::Heading(name.as_bytes()[1] - b'0'),
            "pre" | "listing" | "xmp" | "plaintext" => Self::Pre,
            "ul" | "ol" | "menu" | "dir" => Self::List,
            "li" => Self::Item,
            "dl" => Self::Definitions,
            "dt" => Self::Term,
            "dd" => Self::Definition,
            "table" => Self::Table,
            "thead" | "tbody" | "tfoot" => Self::RowGroup,
            "tr" => Self::Row,
            "td" | "th" => Self::Cell,
            _ => Self::Inline,
        }
    }

    /// Whether the element stands on lines of its own.
    pub fn is_block(self) -> bool {
        !matches!(
            self,
            Self::Text
                | Self::Inline
                | Self::Anchor
                | Self::Code
                | Self::Sup
                | Self::Sub
                | Self::Button
                | Self::Opaque
                | Self::Field
                | Self::Checkbox
                | Self::Image
                | Self::Label
                | Self::Formula
                | Self::Tex
                | Self::Notation(_)
                | Self::Noscript
                | Self::Break
        )
    }

    /// Whether the element only groups blocks, with no layout of its own.
    pub fn is_container(self) -> bool {
        matches!(self, Self::Div | Self::Section | Self::Article | Self::Main | Self::Form)
    }

    pub fn is_heading(self) -> bool {
        matches!(self, Self::Heading(_))
    }
}
