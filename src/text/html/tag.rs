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
    Button,
    /// An element whose content is not for reading: `svg`, `select`, `template`.
    Opaque,
    /// A form control that takes typing or a choice.
    Field,
    Script,
    /// Like a script, its content is neither markup nor for reading: `style`, `iframe`.
    Raw,
    Title,
    /// An element that has no content, such as `img`.
    Void,
    /// `html`, `head` and `body`, which pages omit and misplace too often to mean anything.
    Frame,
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

impl Tag {
    /// `name` is in lower case, as the tokenizer gives it.
    pub fn named(name: &[u8]) -> Self {
        match name {
            b"a" => Self::Anchor,
            b"code" | b"tt" | b"kbd" | b"samp" | b"var" => Self::Code,
            b"sup" => Self::Sup,
            b"button" => Self::Button,
            b"svg" | b"template" | b"select" | b"datalist" | b"video" | b"audio" | b"canvas"
            | b"annotation" | b"rp" => Self::Opaque,
            b"input" => Self::Field,
            b"script" => Self::Script,
            b"style" | b"iframe" | b"noembed" | b"noframes" | b"textarea" => Self::Raw,
            b"title" => Self::Title,
            b"img" | b"meta" | b"link" | b"wbr" | b"source" | b"track" | b"area" | b"base"
            | b"col" | b"embed" | b"param" | b"frame" => Self::Void,
            b"html" | b"head" | b"body" => Self::Frame,
            b"noscript" => Self::Noscript,
            b"br" => Self::Break,
            b"hr" => Self::Rule,
            b"blockquote" | b"figure" | b"address" | b"center" | b"fieldset" | b"legend"
            | b"hgroup" | b"dialog" | b"caption" => Self::Block,
            b"div" => Self::Div,
            b"section" => Self::Section,
            b"article" => Self::Article,
            b"main" => Self::Main,
            b"header" => Self::Header,
            b"footer" => Self::Footer,
            b"nav" => Self::Nav,
            b"aside" => Self::Aside,
            b"form" => Self::Form,
            b"details" => Self::Details,
            b"summary" => Self::Summary,
            b"figcaption" => Self::Caption,
            b"p" => Self::Paragraph,
            &[b'h', digit @ b'1'..=b'6'] => Self::Heading(digit - b'0'),
            b"pre" | b"listing" | b"xmp" | b"plaintext" => Self::Pre,
            b"ul" | b"ol" | b"menu" | b"dir" => Self::List,
            b"li" => Self::Item,
            b"dl" => Self::Definitions,
            b"dt" => Self::Term,
            b"dd" => Self::Definition,
            b"table" => Self::Table,
            b"thead" | b"tbody" | b"tfoot" => Self::RowGroup,
            b"tr" => Self::Row,
            b"td" | b"th" => Self::Cell,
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
                | Self::Button
                | Self::Opaque
                | Self::Field
                | Self::Script
                | Self::Raw
                | Self::Title
                | Self::Void
                | Self::Frame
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
