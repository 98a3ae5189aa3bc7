// What the C++ wrapper adds: values that own, lambdas that outlive their API, and exceptions both ways.
#include "expect.h"
#include "tickwright.hpp"

namespace tw = tickwright;

static tw::Runtime running(const std::string &lua, std::shared_ptr<int> witness) {
    tw::Api api("test");
    api.query("card", "", [witness](auto &) {
        return tw::Value::map({{"tags", tw::Value::list({"rare", *witness})}});
    });
    api.query("ask", "", [](auto &) -> tw::Value { throw tw::Refusal("not today"); });
    api.query("crash", "", [](auto &) -> tw::Value { throw std::out_of_range("no such unit"); });
    api.intent("crash_later", "", [](auto &) { throw 7; });
    const std::string tree = "Tree(format: 1, blackboard: {\"got\": Any()}, root: Action(lua: \"" + lua + "\"))";
    const tw_file file{"trees/t.ron", tree.data(), tree.size()};
    return tw::Runtime(api, tw_options{{nullptr, &file, 1}, nullptr, 1, false});
}

static std::string fault_of(const std::string &lua) {
    tw::Runtime runtime = running(lua, nullptr);
    tw::Agent agent = runtime.spawn("t", 1, 1);
    EXPECT(agent.tick(0) == tw::Status::Fault);
    return agent.fault().value();
}

int main() {
    const auto witness = std::make_shared<int>(3);
    tw::Agent agent;
    tw::Value got;
    {
        tw::Runtime runtime = running("bb.got = world:card() return select(2, world:ask()) == 'not today'", witness);
        agent = runtime.spawn("t", 1, 1);
        EXPECT(agent.tick(0) == tw::Status::Success && witness.use_count() == 2);
        got = agent.get("got");
        EXPECT(runtime.next_log().value().find("not today") != std::string::npos && !runtime.next_log());
    }
    EXPECT(witness.use_count() == 1);
    EXPECT(got.field("tags").item(0).as_text() == "rare" && got.field("tags").item(1).as_number() == 3);
    EXPECT(fault_of("world:crash()").find("no such unit") != std::string::npos);
    EXPECT(fault_of("world:crash_later()").find("not a std::exception") != std::string::npos);
    try {
        agent.tick(0);
    } catch (const tw::Error &error) {
        return std::string(error.what()).find("has been closed") == std::string::npos;
    }
    return 1;
}
