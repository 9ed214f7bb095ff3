//! What the words in a `class` or an `id` say that an element is for.

use super::marks::Marks;
use crate::base::words;

/// Words that keep their meaning in a compound such as `sitefooter`.
const BOILERPLATE_STEMS: [&[u8]; 6] =
    [b"footer", b"sidebar", b"breadcrumb", b"newsletter", b"advert", b"relatedpost"];

/// Words that make a compound only suspect, since they may also name content.
const SUSPECT_STEMS: [&[u8]; 8] =
    [b"author", b"comment", b"kommentar", b"cookie", b"related", b"share", b"social", b"caption"];

/// A longer word is a hash, and names nothing.
const MAX_WORD_BYTES: usize = 48;

/// The marks that the value of a `class` or an `id` gives its element.
pub fn of_names(names: &str) -> Marks {
    names.split_ascii_whitespace().fold(Marks::NONE, |marks, name| marks | of_name(name))
}

fn of_name(name: &str) -> Marks {
    match name.as_bytes() {
        b"sr-only" | b"visually-hidden" | b"screen-reader-text" | b"headerlink" | b"copybutton" => {
            return Marks::DECORATION;
        }
        b"entry-content" | b"post-content" | b"post-body" | b"article-body"
        | b"article-content" | b"articleBody" | b"article__body" | b"article__content"
        | b"article-text" | b"article_body" | b"article_content" | b"post__content"
        | b"post_content" | b"entry__content" | b"entry_content" | b"entry-body"
        | b"story-body" => return Marks::BODY,
        // A utility class such as `lg:pl-sidebar` sets a style, and names nothing.
        _ if name.contains([':', '[']) => return Marks::NONE,
        _ => {}
    }
    let mut marks = Marks::NONE;
    let mut buffer = [0; MAX_WORD_BYTES];
    for word in words::each(name) {
        let Some(lower) = buffer.get_mut(..word.len()) else { continue };
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        let word = &*lower;
        // What follows describes the element and does not name it: `has-sidebar`, `tag-social`.
        if matches!(word, b"has" | b"no" | b"with" | b"tag" | b"category") {
            break;
        }
        marks |= of_word(word);
    }
    marks
}

fn of_word(word: &[u8]) -> Marks {
    match word {
        b"nav" | b"navbar" | b"navi" | b"navigation" | b"navheader" | b"menu" | b"pager"
        | b"pagination" | b"skip" | b"share" | b"sharing" | b"sharedaddy" | b"social" | b"ad"
        | b"ads" | b"consent" | b"gdpr" | b"subscribe" | b"masthead" | b"noprint" | b"crumbs"
        | b"crumb" | b"navlist" | b"topnav" | b"mainnav" | b"subnav" | b"mainmenu" | b"submenu"
        | b"topbar" | b"werbung" | b"publicidad" => Marks::BOILERPLATE,
        b"editsection" => Marks::DECORATION,
        b"toc" => Marks::CONTENTS,
        b"comment" | b"widget" | b"widgets" | b"meta" | b"metadata" | b"byline" | b"author"
        | b"bio" | b"tags" | b"categories" | b"promo" | b"banner" | b"modal" | b"popup"
        | b"overlay" | b"login" | b"signup" | b"search" | b"cta" | b"caption" | b"credit"
        | b"credits" | b"copyright" | b"print" | b"rating" | b"button" | b"btn" | b"aside"
        | b"popular" | b"trending" | b"recommended" | b"more" | b"prev" | b"previous" | b"next"
        | b"contact" | b"disclaimer" | b"paywall" | b"toolbar" | b"feedback" | b"cookie"
        | b"cookies" | b"related" | b"dropdown" | b"subscription" | b"recommendations"
        | b"sponsor" | b"sponsored" | b"donate" | b"follow" | b"postmetadata" | b"tagcloud"
        | b"reply" | b"jump" | b"ratings" | b"likes" | b"privacy" | b"datenschutz" | b"similar"
        | b"autor" | b"auteur" | b"posted" | b"postinfo" | b"postmeta" | b"donation"
        | b"affiliate" | b"anzeige" | b"upsell" | b"kontakt" | b"bildunterschrift"
        | b"bilduntertitel" | b"legende" | b"cutline" | b"figcaption" => Marks::SUSPECT,
        b"comments" | b"commentlist" | b"respond" | b"disqus" | b"kommentare" | b"commentaires"
        | b"comentarios" => Marks::COMMENTS,
        b"note" | b"footnote" | b"footnotes" | b"admonition" | b"callout" | b"warning" | b"tip"
        | b"caution" | b"danger" | b"important" | b"sidebarblock" => Marks::NOTE,
        b"section" | b"sect" | b"refsect" | b"chapter" => Marks::SECTION,
        b"image" | b"img" | b"photo" | b"foto" | b"picture" | b"bild" | b"figure" | b"gallery" => {
            Marks::PICTURE
        }
        b"teaser" | b"teasers" | b"card" | b"excerpt" => Marks::TEASER,
        b"math" | b"latex" | b"tex" | b"equation" | b"formula" => Marks::FORMULA,
        b"tab" | b"tabs" | b"tabbed" | b"tabpanel" | b"tabpane" | b"tabcontent" => Marks::TAB,
        _ if word.len() > 5 && BOILERPLATE_STEMS.iter().any(|stem| holds(word, stem)) => {
            Marks::BOILERPLATE
        }
        _ if SUSPECT_STEMS.iter().any(|stem| holds(word, stem)) && !is_lookalike(word) => {
            Marks::SUSPECT
        }
        _ => Marks::NONE,
    }
}

/// Whether a word only happens to start or end like one of [`SUSPECT_STEMS`].
fn is_lookalike(word: &[u8]) -> bool {
    word.starts_with(b"authori") || matches!(word, b"shared" | b"commentary" | b"unrelated")
}

fn holds(word: &[u8], stem: &[u8]) -> bool {
    word.starts_with(stem) || word.ends_with(stem)
}
