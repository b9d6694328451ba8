//! Text put together from known and unknown pieces.
//!
//! `Fn::Sub` and `Fn::Join` both build it, so that the same text is equal however it is spelled.

use crate::{Data, Unknown, Value};

/// The size of the largest template that CloudFormation takes. Nested functions could otherwise double without end.
const MAX_TEXT_BYTES: usize = 1 << 20;

pub(super) fn check_length(bytes: usize) -> Result<(), String> {
    if bytes > MAX_TEXT_BYTES { Err(format!("makes more than {} MB of text", MAX_TEXT_BYTES >> 20)) } else { Ok(()) }
}

#[derive(Default)]
pub(super) struct Builder {
    parts: Vec<Value>,
    /// The known text since the last unknown.
    run: String,
    run_is_secret: bool,
    bytes: usize,
}

impl Builder {
    pub(super) fn push(&mut self, value: &Value) -> Result<(), String> {
        for part in value.parts() {
            // A value may be marked secret as a whole while its parts are not.
            let is_secret = value.is_secret() || part.is_secret();
            match part.data() {
                Data::Absent => {}
                Data::Scalar(text, _) => {
                    self.bytes += text.len();
                    self.run.push_str(text);
                    self.run_is_secret |= is_secret;
                }
                Data::Unknown(_) => {
                    self.bytes += size_of::<Value>();
                    self.end_run();
                    self.parts.push(part.clone().secret_if(is_secret));
                }
                Data::List(_) | Data::Map(_) => return Err(format!("needs a string, but found {part}")),
            }
            check_length(self.bytes)?;
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Value {
        self.end_run();
        match &self.parts[..] {
            [] => "".into(),
            [only] if !only.may_be_absent() => only.clone(),
            _ => {
                let is_secret = self.parts.iter().any(Value::is_secret);
                Value::from(Unknown::concatenation(self.parts)).secret_if(is_secret)
            }
        }
    }

    fn end_run(&mut self) {
        let is_secret = std::mem::take(&mut self.run_is_secret);
        if !self.run.is_empty() {
            self.parts.push(Value::from(std::mem::take(&mut self.run)).secret_if(is_secret));
        }
    }
}
