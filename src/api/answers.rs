//! Answers, corrections and observations.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::evidence::QueryId;
use crate::session::{Answer, Experiment, Reading};

/// One answer, a list of them, or nothing.
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"query_id": 1, "answer": true})))]
pub struct Answers {
    pub query_id: Option<QueryId>,
    pub answer: Option<Answer>,
    /// The number that was measured, which is kept with the answer.
    pub reading: Option<f64>,
    pub answers: Option<Vec<QueryAnswer>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct QueryAnswer {
    pub query_id: QueryId,
    pub answer: Answer,
    /// The number that was measured, which is kept with the answer.
    pub reading: Option<f64>,
}

impl Answers {
    pub fn readings(self) -> Result<Vec<Reading>, &'static str> {
        let answers = match (self.query_id, self.answer, self.answers) {
            (None, None, _) if self.reading.is_some() => {
                return Err("reading: goes beside an answer");
            }
            (None, None, answers) => answers.unwrap_or_default(),
            (Some(query_id), Some(answer), None) => vec![QueryAnswer { query_id, answer, reading: self.reading }],
            (.., Some(_)) => return Err("answers: send either this list, or query_id and answer"),
            (Some(_), None, _) => return Err("answer: missing beside query_id"),
            (None, Some(_), _) => return Err("query_id: missing beside answer"),
        };
        Ok(answers
            .into_iter()
            .map(|QueryAnswer { query_id, answer, reading }| Reading { reading, ..Reading::new(query_id, answer) })
            .collect())
    }
}

impl FromIterator<(QueryId, Answer)> for Answers {
    fn from_iter<List: IntoIterator<Item = (QueryId, Answer)>>(list: List) -> Self {
        let answers = list.into_iter().map(|(query_id, answer)| QueryAnswer { query_id, answer, reading: None });
        Self { answers: Some(answers.collect()), ..Self::default() }
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    pub answer: Answer,
    /// Why, for the log.
    #[schema(max_length = 2000)]
    pub reason: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewObservations {
    pub observations: Vec<Experiment>,
}
