// A C++17 wrapper for tickwright.h, which documents each function. A call that fails throws tickwright::Error.
#ifndef TICKWRIGHT_HPP
#define TICKWRIGHT_HPP

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "tickwright.h"

namespace tickwright {

struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// A query, a move or a task throws this to refuse. Any other exception faults the agent.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline void check(bool has_worked) {
    if (!has_worked) throw Error(tw_last_error());
}

enum class Status : tw_status { Success = TW_SUCCESS, Failure = TW_FAILURE, Running = TW_RUNNING, Fault = TW_FAULT };

// Owns what it holds, and is cheap to copy. Reading it as another type gives zero, or nothing.
class Value {
public:
    Value() : raw_(tw_nil()) {}
    Value(bool flag) : raw_(tw_bool(flag)) {}
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    Value(Number number) : raw_(tw_number(static_cast<double>(number))) {}
    Value(const char *text) : Value(std::string(text)) {}
    Value(std::string text) {
        auto kept = std::make_shared<std::string>(std::move(text));
        raw_ = tw_text(kept->c_str());
        raw_.count = static_cast<uint32_t>(kept->size());
        kept_ = kept;
    }

    // Copies one of the library's.
    explicit Value(const tw_value &raw) : raw_(raw) {
        if (raw.type == TW_TEXT) *this = std::string(raw.as.text, raw.count);
        if (raw.type != TW_LIST && raw.type != TW_MAP) return;
        hold(std::vector<Value>(raw.as.items, raw.as.items + raw.count * (raw.type == TW_MAP ? 2 : 1)));
    }

    static Value entity(uint64_t id) { return Value(tw_entity(id)); }
    static Value vector(double x, double y) { return Value(tw_vec2(x, y)); }
    static Value vector(double x, double y, double z) { return Value(tw_vec3(x, y, z)); }

    static Value list(std::vector<Value> items) {
        Value list;
        list.raw_ = tw_list(nullptr, static_cast<uint32_t>(items.size()));
        list.hold(std::move(items));
        return list;
    }

    static Value map(const std::vector<std::pair<Value, Value>> &entries) {
        std::vector<Value> items;
        for (const auto &[key, value] : entries) items.insert(items.end(), {key, value});
        Value map = list(std::move(items));
        map.raw_ = tw_map(map.raw_.as.items, static_cast<uint32_t>(entries.size()));
        return map;
    }

    bool is_nil() const { return raw_.type == TW_NIL; }
    bool as_bool() const { return raw_.type == TW_BOOL && raw_.as.number != 0; }
    double as_number() const { return raw_.type == TW_NUMBER ? raw_.as.number : 0; }
    uint64_t as_entity() const { return tw_as_entity(&raw_); }
    std::string as_text() const { return std::string(text_view()); }
    double axis(size_t place) const { return raw_.type == TW_VECTOR && place < raw_.count ? raw_.as.axes[place] : 0; }
    size_t size() const { return raw_.type == TW_LIST ? raw_.count : 0; }
    Value item(size_t place) const { return place < size() ? Value(raw_.as.items[place]) : Value(); }

    Value field(std::string_view name) const {
        for (size_t entry = 0; raw_.type == TW_MAP && entry < raw_.count; entry++) {
            if (Value(raw_.as.items[2 * entry]).text_view() == name) return Value(raw_.as.items[2 * entry + 1]);
        }
        return {};
    }

    const tw_value *raw() const { return &raw_; }

private:
    // This is private, since a view of a temporary such as call.arg(0) would dangle.
    std::string_view text_view() const {
        return raw_.type == TW_TEXT ? std::string_view(raw_.as.text, raw_.count) : "";
    }

    void hold(std::vector<Value> items) {
        auto kept = std::make_shared<std::pair<std::vector<Value>, std::vector<tw_value>>>();
        for (const Value &item : items) kept->second.push_back(item.raw_);
        kept->first = std::move(items);
        raw_.as.items = kept->second.data();
        kept_ = kept;
    }

    tw_value raw_;
    std::shared_ptr<const void> kept_;
};

namespace detail {

// Calls a function of the library, with a place for its result as the last argument.
template <class Result, class Function, class... Arguments>
Result result_of(Function function, Arguments... arguments) {
    Result result{};
    check(function(arguments..., &result));
    return result;
}

inline std::optional<std::string> text_unless_null(const char *text) {
    return text ? std::optional<std::string>(text) : std::nullopt;
}

}  // namespace detail

// What a callback is told. It must not be kept.
class Call {
public:
    explicit Call(tw_call *raw) : raw_(raw) {}

    uint64_t entity() const { return raw_->entity; }
    Value arg(size_t place) const { return place < raw_->arg_count ? Value(raw_->args[place]) : Value(); }
    // What a score is rating.
    Value item() const { return arg(raw_->arg_count - size_t{1}); }
    bool is_starting() const { return raw_->is_starting; }
    tw_task task() const { return raw_->task; }

    Value get(const char *key) { return Value(detail::result_of<tw_value>(tw_call_get, raw_, key)); }
    void set(const char *key, const Value &value) { check(tw_call_set(raw_, key, value.raw())); }
    Value recall(const char *name) { return Value(detail::result_of<tw_value>(tw_call_recall, raw_, name)); }
    void remember(const char *name, const Value &value) { check(tw_call_remember(raw_, name, value.raw())); }
    Value event(const char *name) { return Value(detail::result_of<tw_value>(tw_call_event, raw_, name)); }
    double random() { return detail::result_of<double>(tw_call_random, raw_); }
    tw_call *raw() const { return raw_; }

private:
    tw_call *raw_;
};

// Only names an agent, so it can be copied, and may outlive that.
class Agent {
public:
    explicit Agent(tw_agent raw = {}) : raw_(raw) {}

    Status tick(double seconds) { return Status(detail::result_of<tw_status>(tw_tick, raw_, seconds)); }
    void halt() { check(tw_halt(raw_)); }
    void end_turn() { check(tw_end_turn(raw_)); }
    void reset() { check(tw_reset(raw_)); }
    void despawn() { check(tw_despawn(raw_)); }
    Value get(const char *key) const { return Value(detail::result_of<tw_value>(tw_get, raw_, key)); }
    void set(const char *key, const Value &value) { check(tw_set(raw_, key, value.raw())); }
    void set_group(uint64_t group) { check(tw_set_group(raw_, group)); }
    void emit(const char *event, const Value &payload = {}) { check(tw_emit(raw_, event, payload.raw())); }
    void complete(tw_task task, const Value &result = {}) { check(tw_complete(raw_, task, result.raw())); }
    void fail(tw_task task, const char *reason) { check(tw_fail(raw_, task, reason)); }
    void set_tracing(bool is_on) { check(tw_set_tracing(raw_, is_on)); }
    std::string trace() const { return detail::result_of<const char *>(tw_trace, raw_); }
    bool is_paused() const { return detail::result_of<bool>(tw_is_paused, raw_); }
    void select() { check(tw_select(raw_)); }
    tw_agent raw() const { return raw_; }

    std::optional<std::string> fault() const {
        return detail::text_unless_null(detail::result_of<const char *>(tw_fault, raw_));
    }

private:
    tw_agent raw_;
};

// A runtime that someone else owns.
class RuntimeView {
public:
    explicit RuntimeView(tw_runtime raw = {}) : raw_(raw) {}

    Agent spawn(const char *tree, uint64_t entity, uint64_t seed, uint64_t group = 0, const Value &profile = {}) {
        const tw_spawning spawning{tree, entity, seed, group, nullptr, profile.is_nil() ? nullptr : profile.raw()};
        return Agent(detail::result_of<tw_agent>(tw_spawn, raw_, &spawning));
    }

    Agent find(uint64_t entity) const { return Agent(detail::result_of<tw_agent>(tw_find, raw_, entity)); }
    void tick_all(double seconds) { check(tw_tick_all(raw_, seconds)); }
    void reload(const tw_project &project) { check(tw_reload(raw_, &project)); }
    void update() { check(tw_update(raw_)); }
    std::string save() const { return detail::result_of<const char *>(tw_save, raw_); }
    void restore(const std::string &saved) { check(tw_restore(raw_, saved.c_str())); }
    void record(double seconds, size_t bytes = 16 << 20) { check(tw_record(raw_, seconds, bytes, false)); }
    tw_runtime raw() const { return raw_; }

    std::optional<std::string> next_log() {
        return detail::text_unless_null(detail::result_of<const char *>(tw_next_log, raw_, nullptr));
    }

    std::optional<std::string> write_recording(const char *folder, const char *name, bool only_after_fault = false) {
        return detail::text_unless_null(
            detail::result_of<const char *>(tw_write_recording, raw_, folder, name, only_after_fault));
    }

    uint16_t listen(const char *address, const char *token) {
        return detail::result_of<uint16_t>(tw_listen, raw_, address, token, false);
    }

    void show(float width, float height, const std::vector<tw_shape> &shapes) {
        check(tw_show(raw_, width, height, shapes.data(), shapes.size()));
    }

protected:
    tw_runtime raw_;
};

// A game that can be played again from a seed.
class Repeatable {
public:
    Repeatable(std::vector<const char *> roles, double step_seconds) : roles_(std::move(roles)), step_(step_seconds) {}
    virtual ~Repeatable() = default;
    virtual void restart(RuntimeView runtime, uint64_t seed, const tw_player *players) = 0;
    virtual void step(RuntimeView runtime, tw_standing &standing) = 0;

    // Its callbacks take the runtime's `game` to be this object.
    tw_repeatable raw() const {
        const auto restarts = [](void *game, tw_runtime runtime, uint64_t seed, const tw_player *players) {
            return attempt([&] { static_cast<Repeatable *>(game)->restart(RuntimeView(runtime), seed, players); });
        };
        const auto steps = [](void *game, tw_runtime runtime, tw_standing *standing) {
            return attempt([&] { static_cast<Repeatable *>(game)->step(RuntimeView(runtime), *standing); });
        };
        return {roles_.data(), static_cast<uint32_t>(roles_.size()), step_, restarts, steps};
    }

private:
    static bool attempt(const std::function<void()> &work) noexcept {
        try {
            work();
            return true;
        } catch (const std::exception &error) {
            tw_set_error(error.what());
        } catch (...) {
        }
        return false;
    }

    std::vector<const char *> roles_;
    double step_;
};

class Api {
public:
    using Answers = std::function<Value(Call &)>;
    using Does = std::function<void(Call &)>;

    explicit Api(const char *world) : raw_(detail::result_of<tw_api>(tw_api_new, TW_ABI_VERSION, world)) {}
    Api(Api &&other) noexcept : raw_(std::exchange(other.raw_, {})), code_(std::move(other.code_)) {}
    Api &operator=(Api &&) = delete;
    ~Api() {
        if (raw_.id) tw_api_free(raw_);
    }

    Api &query(const char *signature, const char *doc, Answers run) {
        return add(TW_QUERY, signature, doc, {answering(run), {}, {}});
    }
    Api &move(const char *signature, const char *doc, Does run) {
        return add(TW_MOVE, signature, doc, {giving(run), {}, {}});
    }
    Api &items(const char *signature, const char *doc, Answers run) {
        return add(TW_ITEMS, signature, doc, {answering(run), {}, {}});
    }
    Api &score(const char *signature, const char *doc, Answers run) {
        return add(TW_SCORE, signature, doc, {answering(run), {}, {}});
    }
    Api &event(const char *signature, const char *doc) { return add(TW_EVENT, signature, doc, {}); }
    Api &record(const char *signature, const char *doc) { return add(TW_RECORD, signature, doc, {}); }

    Api &intent(const char *signature, const char *doc, Does run, Does may_refuse = {}) {
        return add(TW_INTENT, signature, doc, {giving(run), {}, giving(may_refuse)});
    }

    Api &task(const char *signature, const char *doc, Does start, Does cancel) {
        return add(TW_TASK, signature, doc, {giving(start, Status::Running), giving(cancel), {}});
    }

    Api &condition(const char *signature, const char *doc, std::function<bool(Call &)> run) {
        const auto asks = [run](Call &call) { return run(call) ? Status::Success : Status::Failure; };
        return add(TW_CONDITION, signature, doc, {asks, {}, {}});
    }

    Api &action(const char *signature, const char *doc, std::function<Status(Call &)> run, Does halt = {}) {
        return add(TW_ACTION, signature, doc, {run, giving(halt), {}});
    }

    std::string manifest() const { return detail::result_of<const char *>(tw_api_manifest, raw_); }

    // If the lab has started this process, it plays the lab's games and gives true.
    bool serve_lab(Repeatable &game) const {
        const tw_repeatable repeatable = game.raw();
        return detail::result_of<bool>(tw_serve_lab, raw_, &game, &repeatable);
    }

private:
    friend class Runtime;
    using Callback = std::function<Status(Call &)>;
    struct Code {
        Callback run, stop, check;
    };

    static Callback answering(Answers run) {
        return [run](Call &call) { return tw_answer(call.raw(), run(call).raw()) ? Status::Success : Status::Fault; };
    }

    static Callback giving(Does run, Status status = Status::Success) {
        if (!run) return {};
        return [run, status](Call &call) {
            run(call);
            return status;
        };
    }

    template <Callback Code::*which>
    static tw_status enter(tw_call *raw) noexcept {
        const auto explain = [raw](const char *why, tw_status status) {
            const tw_value text = tw_text(why);
            tw_answer(raw, &text);
            return status;
        };
        try {
            Call call(raw);
            return static_cast<tw_status>((static_cast<Code *>(raw->user)->*which)(call));
        } catch (const Refusal &refusal) {
            return explain(refusal.what(), TW_FAILURE);
        } catch (const std::exception &error) {
            return explain(error.what(), TW_FAULT);
        } catch (...) {
            return explain("the game threw something that is not a std::exception", TW_FAULT);
        }
    }

    Api &add(int32_t kind, const char *signature, const char *doc, Code given) {
        Code &code = code_->emplace_back(std::move(given));
        const tw_declaration declaration{kind,
                                         signature,
                                         doc,
                                         code.run ? enter<&Code::run> : nullptr,
                                         code.stop ? enter<&Code::stop> : nullptr,
                                         code.check ? enter<&Code::check> : nullptr,
                                         &code};
        check(tw_api_declare(raw_, &declaration));
        return *this;
    }

    tw_api raw_;
    std::shared_ptr<std::list<Code>> code_ = std::make_shared<std::list<Code>>();
};

// Closes its runtime when it goes. It keeps the API's lambdas alive until then.
class Runtime : public RuntimeView {
public:
    Runtime(const Api &api, const tw_options &options)
        : RuntimeView(detail::result_of<tw_runtime>(tw_open, api.raw_, &options)),
          code_(api.code_),
          game_(options.game) {}
    // `game` is needed only for restart(), and must outlive it.
    Runtime(const Api &api, const char *folder, bool watches = false, Repeatable *game = nullptr)
        : Runtime(api, tw_options{{folder, nullptr, 0}, game, 1, watches}) {}
    Runtime(Runtime &&other) noexcept
        : RuntimeView(std::exchange(other.raw_, {})), code_(std::move(other.code_)), game_(other.game_) {}
    Runtime &operator=(Runtime &&) = delete;
    ~Runtime() {
        if (raw_.id) tw_close(raw_);
    }

    void restart(Repeatable &game, uint64_t seed) {
        if (&game != game_) throw Error("this runtime was not opened with that game");
        const tw_repeatable repeatable = game.raw();
        check(tw_restart(raw_, &repeatable, seed));
    }

    void step() { check(tw_step(raw_)); }

private:
    std::shared_ptr<const void> code_;
    void *game_;
};

}  // namespace tickwright

#endif
