//! The parameters of an upload.

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use utoipa::IntoParams;

use crate::formats::readings::DecimalMark;
use crate::formats::results::checks::Check;
use crate::formats::results::{self, Direction, Line};
use crate::http::Problem;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ResultOptions {
    /// The value that parts yes from no, or `auto` for the suggested one, which is what a dry run takes by default.
    /// Needed for any number but 0 and 1.
    #[param(inline)]
    threshold: Option<Line>,
    /// The side of the threshold on which a value is a yes. With `auto`, controls or a scale of cycles can tell.
    #[param(inline)]
    yes: Option<Direction>,
    /// A no that is nearer than this to the threshold is tested again. By default it follows from the negatives.
    #[param(minimum = 0)]
    margin: Option<f64>,
    /// Which grid to read, by label or by number from 1, if the file has several. `1,2` takes two as replicates.
    pub grid: Option<String>,
    /// The decimal mark, where the file leaves it open.
    #[param(inline)]
    pub decimal: Option<DecimalMark>,
    /// Wells or query ids, between commas, to record as failed whatever they read.
    leave_out: Option<String>,
    /// The file's name, which may hold a plate's label.
    pub filename: Option<String>,
    /// Shows what would be recorded, and records nothing.
    #[serde(default)]
    pub dry_run: bool,
    /// Corrects the answers that differ. For operators; needs `reason`.
    #[serde(default)]
    pub replace: bool,
    /// Checks to override, between commas. For operators; needs `reason`.
    #[serde(rename = "override")]
    overridden: Option<String>,
    /// Overrides every check.
    #[serde(default)]
    force: bool,
    /// Why, for the log.
    #[param(max_length = 2000)]
    reason: Option<String>,
}

impl ResultOptions {
    pub fn needs_operator(&self) -> bool {
        self.replace || self.force || self.overridden().next().is_some()
    }

    fn overridden(&self) -> impl Iterator<Item = Result<Check, Error>> {
        let names = self.overridden.iter().flat_map(|names| names.split(',')).filter(|name| !name.is_empty());
        names.map(|name| Check::deserialize(StrDeserializer::new(name.trim())))
    }

    pub fn overrides(&self, check: Check) -> bool {
        self.force || self.overridden().any(|named| named == Ok(check))
    }

    pub fn reason(&self) -> &str {
        self.reason.as_deref().unwrap_or_default().trim()
    }

    pub fn check(&self) -> Result<(), Problem> {
        let unknown = self.overridden().find_map(Result::err);
        Err(Problem::invalid(match (self.needs_operator(), self.reason().is_empty()) {
            _ if let Some(cause) = unknown => format!("override: {cause}"),
            _ if self.margin.is_some_and(|margin| !(0.0..f64::MAX).contains(&margin)) => {
                "margin: must be 0 or more".into()
            }
            (true, true) if !self.dry_run => "reason: `replace`, `override` and `force` need one, for the log".into(),
            (false, false) => "reason: goes with `replace`, `override` or `force`".into(),
            _ => return Ok(()),
        }))
    }

    pub fn reading(&self) -> results::Options<'_> {
        let threshold = self.threshold.or(self.dry_run.then_some(Line::Auto));
        results::Options { threshold, yes: self.yes, margin: self.margin, leave_out: self.leave_out.as_deref() }
    }
}
