//! Walks the XML inside a workbook.

use super::workbook::{Archive, UNREADABLE};
use anyhow::{Context, Result};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::io::BufReader;

/// Names are given without their prefixes.
pub enum Node<'a> {
    Start(&'a str, Element<'a>),
    End(&'a str),
    Text(&'a str),
}

pub struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    pub fn get(&self, name: &str) -> Option<String> {
        let attribute = self
            .0
            .attributes()
            .with_checks(false)
            .flatten()
            .find(|it| it.key.local_name().as_ref() == name)?;
        attribute.normalized_value(XmlVersion::Implicit1_0).ok().map(String::from)
    }

    pub fn is_set(&self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }
}

pub fn walk(
    archive: &mut Archive,
    part: &str,
    mut visit: impl FnMut(Node) -> Result<()>,
) -> Result<()> {
    let mut xml = Reader::from_reader(BufReader::new(archive.by_name(part).context(UNREADABLE)?));
    xml.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).context(UNREADABLE)? {
            Event::Start(start) => {
                visit(Node::Start(start.local_name().as_ref(), Element(&start)))?
            }
            Event::End(end) => visit(Node::End(end.local_name().as_ref()))?,
            Event::Text(text) => visit(Node::Text(&text.xml10_content()))?,
            Event::GeneralRef(name) => match name.resolve_char_ref().context(UNREADABLE)? {
                Some(character) => visit(Node::Text(&character.to_string()))?,
                None => visit(Node::Text(
                    resolve_xml_entity(&name.xml10_content()).context(UNREADABLE)?,
                ))?,
            },
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
