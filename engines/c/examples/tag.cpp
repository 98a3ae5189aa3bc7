// Tag, in C++. The rules are in engines/game. `tag FOLDER SEED` prints a game's traces, and the lab can play it.
#include <array>
#include <cstdlib>
#include <iostream>

#include "tickwright.hpp"

namespace tw = tickwright;
using Cell = std::array<int, 2>;

struct Guard {
    tw::Agent agent;
    Cell at{};
    std::optional<std::pair<tw_task, Cell>> walk;
};

struct Tag : tw::Repeatable {
    std::array<Guard, 3> guards;
    int steps = 0, tags = 0, shouts = 0;
    bool prints_traces = false;

    Tag() : Repeatable({"guard"}, 0.1) {}

    Cell runner() const {
        int lap = steps / 2 % 36, along = lap % 9;
        const Cell sides[] = {{1 + along, 1}, {10, 1 + along}, {10 - along, 10}, {1, 10 - along}};
        return sides[lap / 9];
    }

    tw::Api api() {
        tw::Api api("tag");
        api.query("runner() -> Vector", "Where the runner is.",
                  [this](auto &) { return tw::Value::vector(runner()[0], runner()[1]); });
        api.intent("shout", "Raises the alarm.", [this](auto &) { shouts++; });
        api.event("bell", "Calls every guard.");
        const auto start = [this](tw::Call &call) {
            const tw::Value place = call.arg(0);
            guards.at(call.entity()).walk = {call.task(), Cell{int(place.axis(0)), int(place.axis(1))}};
        };
        api.task("walk_to(place: vector2)", "Walks to a cell.", start,
                 [this](auto &call) { guards.at(call.entity()).walk.reset(); });
        api.condition("sees_runner(within: number = 4)", "Whether the runner is so near.", [this](tw::Call &call) {
            const Cell at = guards.at(call.entity()).at;
            return std::abs(at[0] - runner()[0]) + std::abs(at[1] - runner()[1]) <= call.arg(0).as_number();
        });
        return api;
    }

    void restart(tw::RuntimeView runtime, uint64_t seed, const tw_player *players) override {
        steps = tags = shouts = 0;
        for (uint64_t place = 0; place < guards.size(); place++) {
            tw::Agent agent = runtime.spawn(players[0].tree, place, seed + place, 1, tw::Value(players[0].profile));
            if (prints_traces) agent.set_tracing(true);
            guards[place] = {agent, {3 + 3 * int(place), 6}, {}};
        }
    }

    void step(tw::RuntimeView runtime, tw_standing &standing) override {
        if (++steps % 50 == 0) {
            for (Guard &guard : guards) guard.agent.emit("bell");
        }
        runtime.tick_all(0.1);
        for (Guard &guard : guards) {
            if (prints_traces) std::cout << guard.agent.trace();
            if (guard.walk) walk(guard);
            tags += guard.at == runner();
            standing.hash = standing.hash * 144 + uint64_t(guard.at[0] * 12 + guard.at[1]);
        }
        standing.hash = standing.hash * 1000 + uint64_t(tags);
        standing.is_over = steps >= 200;
        standing.winners = tags >= 250;
        standing.scores[0] = tags;
    }

    static void walk(Guard &guard) {
        const auto [task, goal] = *guard.walk;
        const size_t axis = guard.at[0] == goal[0];
        guard.at[axis] += (goal[axis] > guard.at[axis]) - (goal[axis] < guard.at[axis]);
        if (guard.at != goal) return;
        guard.walk.reset();
        guard.agent.complete(task, true);
    }
};

int main(int count, char **arguments) try {
    Tag tag;
    const tw::Api api = tag.api();
    if (api.serve_lab(tag)) return 0;
    if (count != 3) throw tw::Error("usage: tag FOLDER SEED");
    tw::Runtime runtime(api, arguments[1]);
    const tw_player player{"guard", tw_nil()};
    tag.prints_traces = true;
    tag.restart(runtime, std::stoull(arguments[2]), &player);
    for (tw_standing standing{}; !standing.is_over;) tag.step(runtime, standing);
    std::cout << tag.tags << " tags, " << tag.shouts << " shouts\n";
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
