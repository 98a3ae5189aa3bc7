//! Nim and Pig in Lua against the built-in ones, which share no code with them.

use super::*;

fn after(arena: &Arena, world: &str, moves: &[String]) -> Match {
    let mut setup = MatchSetup::of(world, vec![PlayerSpec::Human; 2], 1);
    setup.moves = moves.join(" ");
    Match::new(arena, &setup).unwrap()
}

#[test]
fn nim_agrees_in_every_position_that_can_be_reached() {
    let arena = project(NIM, &[]);
    let deep = "minimax:10".parse().unwrap();
    let mut lines = vec![Vec::new()];
    let mut endings = 0;
    while let Some(line) = lines.pop() {
        let [ours, theirs] = ["own", "nim"].map(|world| after(&arena, world, &line));
        let seen = |game: &Match| (game.to_move(), game.outcome(), game.legal_moves());
        assert_eq!(seen(&ours), seen(&theirs), "{line:?}");
        if line.len() <= 2 {
            let is_winning =
                |game: &Match| game.analyse(&deep).unwrap().unwrap().candidates[0].value > 0.0;
            assert_eq!(is_winning(&ours), is_winning(&theirs), "{line:?}");
        }
        endings += usize::from(ours.outcome().is_some());
        lines
            .extend(ours.legal_moves().into_iter().map(|next| [line.clone(), vec![next]].concat()));
    }
    // These are the ways to write 10 as a sum of ones, twos and threes.
    assert_eq!(endings, 274);
}

#[test]
fn pig_agrees_when_the_built_in_one_is_given_the_same_dice() {
    let arena = project(PIG, &[]);
    let mut faces = [0.0_f64; 6];
    for seed in 0..8 {
        let mut ours =
            Match::new(&arena, &MatchSetup::of("own", vec![PlayerSpec::Random; 2], seed)).unwrap();
        let mut line = Vec::new();
        while let Step::Moved(played) = ours.step() {
            if let Some(die) = played.story.strip_prefix("roll ") {
                faces[die.parse::<usize>().unwrap() - 1] += 1.0;
            }
            line.push(played.story);
            let seen =
                |game: &Match| (game.to_move(), game.outcome(), game.legal_moves(), game.scores());
            assert_eq!(seen(&ours), seen(&after(&arena, "pig", &line)), "{line:?}");
        }
        assert!(ours.outcome().is_some());
    }
    let expected = faces.iter().sum::<f64>() / 6.0;
    let chi_squared: f64 = faces.iter().map(|count| (count - expected).powi(2) / expected).sum();
    // A fair die is over this once in a thousand times.
    assert!(expected > 80.0 && chi_squared < 20.5, "{faces:?}");
}
