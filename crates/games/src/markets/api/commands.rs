//! Declares the commands by which a seat acts.

use tickwright_runtime::{Api, Param, ParamType, Request, Signature};

use super::{card_param, integer, records, seat, small};
use crate::markets::Move;
use crate::markets::state::Markets;
use tickwright_world::GestureKind;
use tickwright_world::Host;

type Reader = fn(&Markets, &Request<'_>) -> Result<Move, String>;

pub(super) fn declare(api: Api<Host>) -> Api<Host> {
    let returned = Param::new("cards", ParamType::List)
        .lua_type("(Card|integer)[]")
        .optional()
        .doc("With none, the hand is kept.");
    let amount = || integer("amount", "In dollars, in steps of 1000.").range(0.0, u16::MAX.into());
    let moves: [(Signature, Reader); 6] = [
        (
            Signature::new("mulligan", "Exchanges these cards of the opening hand.")
                .param(returned),
            |game, request| records::mulligan(game, seat(request), request.arg(0)),
        ),
        (
            Signature::new("buy", "Buys a company or an event from our hand.")
                .param(card_param("card", ""))
                .param(card_param("target", "For a card that is aimed.").optional()),
            |_, request| {
                Ok(Move::Buy {
                    card: small(request, 0).unwrap_or_default(),
                    target: small(request, 1),
                })
            },
        ),
        (
            Signature::new("attack", "Attacks with one of our companies.")
                .param(card_param("attacker", ""))
                .param(card_param("target", "With none, the rival investor.").optional()),
            |_, request| {
                Ok(Move::Attack {
                    attacker: small(request, 0).unwrap_or_default(),
                    target: small(request, 1),
                })
            },
        ),
        (
            Signature::new("borrow", "Adds to this turn's capital, and to our debt.")
                .param(amount()),
            |_, request| Ok(Move::Borrow(small(request, 0).unwrap_or_default())),
        ),
        (
            Signature::new("repay", "Pays off debt, unless we have borrowed this turn.")
                .param(amount()),
            |_, request| Ok(Move::Repay(small(request, 0).unwrap_or_default())),
        ),
        (Signature::new("end_turn", "Passes the turn to the rival."), |_, _| Ok(Move::EndTurn)),
    ];
    let doc = "Begins a rehearsal in which the rival's unseen cards are guessed from those that it has shown, and not from its list.";
    let api = api.intent(Signature::new("infer_deck", doc), |host, request| {
        if let Some(imagined) = host.imagined::<Markets>() {
            imagined.infer_rivals_cards(seat(request));
        }
    });
    moves.into_iter().fold(gestures(api), |api, (signature, read)| {
        api.move_command(signature, move |host, request| {
            host.make::<Markets>(seat(request), read(host.game(), request)?)
        })
    })
}

fn gestures(api: Api<Host>) -> Api<Host> {
    let kinds = [
        (GestureKind::Hover, "hover", "Points at a card"),
        (GestureKind::Read, "read", "Enlarges a card to read it"),
        (GestureKind::PickUp, "pick_up", "Lifts a card"),
    ];
    kinds.into_iter().fold(api, |api, (kind, name, deed)| {
        let id = |request: &Request<'_>| small(request, 0).unwrap_or_default();
        api.checked_intent(
            Signature::new(
                name,
                &format!("{deed}, for a time that is added to our next move's. It costs no ticks."),
            )
            .param(card_param("card", "In our hand, or on either board."))
            .param(Param::number("seconds").range(0.0, 600.0)),
            move |host, request| {
                let game = host.game::<Markets>();
                let is_in_view = game.company(id(request)).is_some()
                    || game.sides[seat(request)].held(id(request)).is_some();
                if is_in_view {
                    Ok(())
                } else {
                    Err("that card is not in our hand or on a board".to_owned())
                }
            },
            move |host, request| host.think(request.number(1), Some((kind, id(request)))),
        )
    })
}
