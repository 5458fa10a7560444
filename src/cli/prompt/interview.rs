//! Questions and answers on a terminal, with a way back.

use super::paste;
use crate::cli::output::to_stderr;
use crate::fix::UserOption;
use crate::form::FormValues;
use crate::text::printable;
use std::io::{self, Write};

/// Why the questions stopped before their end.
pub enum Break {
    /// The last answer is taken back, and the questions must be run through again.
    Back,
    /// The answer was a paste, which may answer other questions too.
    Pasted(FormValues),
    Error(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Break {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

#[derive(Clone, Copy)]
pub struct Question<'a> {
    /// The flag that the answer is for.
    pub flag: &'a str,
    pub name: &'a str,
    pub help: &'a str,
}

/// Keeps the answers as typed, and replays them each time the questions restart.
#[derive(Default)]
pub struct Interview {
    typed: Vec<String>,
    asked: usize,
    /// What a paste has given. Each value answers its question once, as if it were typed.
    pub pasted: FormValues,
    /// The command-line flags that the answers so far stand for.
    pub arguments: Vec<String>,
}

impl Interview {
    pub fn restart(&mut self) {
        self.asked = 0;
        self.arguments.clear();
    }

    pub fn asked(&self) -> usize {
        self.asked
    }

    /// Keeps only the first answers.
    pub fn keep(&mut self, answers: usize) {
        self.typed.truncate(answers);
    }

    /// Asks until `read` accepts the answer, and returns the flag's value that `read` makes of it.
    /// `read` returns `None` to skip the question.
    pub fn ask(
        &mut self,
        question: Question,
        mut read: impl FnMut(&str) -> anyhow::Result<Option<String>>,
    ) -> Result<Option<String>, Break> {
        if self.asked == self.typed.len() {
            // A pasted value that does not fit is asked for.
            let pasted = self.take_pasted(question).filter(|text| read(text).is_ok());
            self.typed.extend(pasted);
        }
        let value = match self.typed.get(self.asked) {
            Some(earlier) => read(earlier)?,
            None => self.ask_afresh(question, read)?,
        };
        self.asked += 1;
        if let Some(value) = &value {
            self.arguments.extend([format!("--{}", question.flag), value.clone()]);
        }
        Ok(value)
    }

    fn take_pasted(&mut self, Question { flag, name, .. }: Question) -> Option<String> {
        self.pasted.0.remove(flag).or_else(|| self.pasted.0.remove(&format!("{flag}.{name}")))
    }

    fn ask_afresh(
        &mut self,
        question: Question,
        mut read: impl FnMut(&str) -> anyhow::Result<Option<String>>,
    ) -> Result<Option<String>, Break> {
        to_stderr(&format!("\n{}", question.help));
        loop {
            let Some(answer) = read_line(&format!("{}: ", question.name))? else {
                let error = anyhow::anyhow!("no answer was given, so this hand was not checked");
                return Err(Break::Error(error));
            };
            if answer.trim().eq_ignore_ascii_case("back") {
                self.typed.pop();
                return Err(Break::Back);
            }
            let first_questions = [UserOption::Profile, UserOption::Game, UserOption::ServerSeed];
            let takes_paste = first_questions.iter().any(|option| option.word() == question.flag);
            let read = match takes_paste && paste::begins(&answer) {
                true => match paste::read(&answer) {
                    Ok(values) => return Err(Break::Pasted(values)),
                    Err(error) => Err(error),
                },
                false => read(&answer),
            };
            match read {
                Ok(value) => {
                    self.typed.push(answer);
                    return Ok(value);
                }
                Err(error) => to_stderr(&format!("  {}", printable(&format!("{error:#}")))),
            }
        }
    }
}

/// `None` at the end of the input.
pub fn read_line(prompt: &str) -> io::Result<Option<String>> {
    write!(io::stderr(), "{prompt}")?;
    let mut line = String::new();
    let length = io::stdin().read_line(&mut line)?;
    Ok((length > 0).then(|| line.trim_end_matches(['\r', '\n']).into()))
}
