//! The games of `serve --play`: a casual tournament with a seat for each visitor, and built-in bots
//! that take little of the machine.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use banqi_client::{Bot, Decision, Turn};
use banqi_config::new_token;
use banqi_rules::TimeControl;
use banqi_tournament::{
    Credential, Definition, Entrant, Format, Hosting, PlayerKind, Registration, Terms, TimeLimits,
    TokenHash,
};
use banqi_web::give_way_to_other_threads;

use crate::built_in::{BuiltInBot, Question};
use crate::plan::{Plan, PlanError, Program};

pub const VISITORS: &str = "Visitors";
/// The clock of people's casual games.
pub const CASUAL_CLOCK: TimeControl =
    TimeControl::new(Duration::from_mins(10), Duration::from_secs(5));

/// Their names and their specs, from the weakest.
const OPPONENTS: [(&str, &str); 8] = [
    ("random", "random"),
    ("greedy", "greedy"),
    ("alphabeta-weak", "alphabeta:level=weak"),
    ("mcts", "mcts"),
    ("alphabeta", "alphabeta"),
    ("alphabeta-strong", "alphabeta:level=strong"),
    ("zero", "zero:level=strong"),
    ("nnue", "nnue:level=strong"),
];
const LONGEST_THOUGHT: Duration = Duration::from_secs(1);
/// No move comes sooner, so that not even a script in a visitor's seat can keep the database busy.
const SHORTEST_TURN: Duration = Duration::from_millis(250);

impl Plan {
    /// The plan for letting this many visitors play at once.
    pub fn for_visitors(seats: usize) -> Result<Self, PlanError> {
        let entrant = |name: String, kind| Entrant {
            name,
            kind,
            ..Entrant::default()
        };
        let bots = OPPONENTS.map(|(name, spec)| entrant(name.into(), PlayerKind::Bot(spec.into())));
        let people: Vec<_> = (1..=seats)
            .map(|seat| entrant(format!("Visitor {seat}"), PlayerKind::Human))
            .collect();

        // Nobody knows these tokens. A visitor who takes a seat replaces its token with its own.
        let locked = |seat: &Entrant| {
            let mut credential = Credential::new(None);
            credential.token = Some(TokenHash::of(&new_token()));
            (seat.name.clone(), credential)
        };
        let hosting = Hosting {
            concurrency: Some(seats),
            registration: Registration::Visitors,
            credentials: people.iter().map(locked).collect(),
            ..Hosting::default()
        };
        let definition = Definition {
            name: VISITORS.into(),
            terms: Terms {
                format: Format::Casual,
                time: TimeLimits::Clock(CASUAL_CLOCK),
                ..Terms::default()
            },
            entrants: bots.into_iter().chain(people).collect(),
        };

        let mut plan = Self::without_engines(definition, hosting)?;
        let thinker = Thinker::start();
        for player in &mut plan.local_players {
            if let Program::Bot(bot) = &player.program {
                let bot = bot.clone();
                let thinker = Arc::clone(&thinker);
                player.program = Program::ModestBot(ModestBot { bot, thinker });
            }
        }
        Ok(plan)
    }
}

type Job = (Question, mpsc::Sender<Decision>);

/// The one thread on which all the visitors' opponents think. It ends when this is dropped.
#[derive(Debug)]
struct Thinker(mpsc::Sender<Job>);

impl Thinker {
    fn start() -> Arc<Self> {
        let (sender, jobs) = mpsc::channel::<Job>();
        std::thread::spawn(move || {
            give_way_to_other_threads();
            for (question, reply) in jobs {
                let _ = reply.send(question.answer());
            }
        });
        Arc::new(Self(sender))
    }
}

/// A built-in bot that waits its turn to think, and gives way to everything else.
#[derive(Clone, Debug)]
pub(crate) struct ModestBot {
    bot: BuiltInBot,
    thinker: Arc<Thinker>,
}

impl Bot for ModestBot {
    fn choose(&mut self, turn: &Turn) -> Decision {
        let began = Instant::now();
        let mut question = self.bot.question(turn);
        question.clock.move_time = Some(LONGEST_THOUGHT);

        let (reply, answer) = mpsc::channel();
        let _ = self.thinker.0.send((question, reply));
        let decision = answer.recv().unwrap_or_else(|_| Decision::resign());
        std::thread::sleep(SHORTEST_TURN.saturating_sub(began.elapsed()));
        decision
    }
}
