#nullable enable
using System;
using System.Collections.Generic;

namespace Tickwright
{
    /// <summary>
    /// What a callback is told. Only leaves may use the members from <see cref="Get"/> on, which do what `ctx` does in Lua.
    /// </summary>
    public readonly unsafe ref struct Call
    {
        private readonly RawCall* raw;
        private readonly bool* isRefused;

        internal Call(RawCall* raw, bool* isRefused)
        {
            this.raw = raw;
            this.isRefused = isRefused;
        }

        /// <summary>The entity of the agent that is asking.</summary>
        public ulong Entity => raw->Entity;

        /// <summary>An argument, by its place in the signature. It has been checked, and defaults are filled in.</summary>
        public Value Arg(int place) =>
            (uint)place < raw->ArgCount ? Value.From(raw->Args[place]) : throw new ArgumentOutOfRangeException(nameof(place));

        /// <summary>What a score is rating.</summary>
        public Value Item => Arg((int)raw->ArgCount - 1);

        /// <summary>Whether this is the first tick of an action's run.</summary>
        public bool IsStarting => raw->IsStarting != Flag.No;

        /// <summary>The run of a task that is being started or cancelled.</summary>
        public TaskId Task => raw->Task;

        /// <summary>Refuses a query, a move or a task, or an intent from its check. A query returns what this gives.</summary>
        public Value Refuse(string reason)
        {
            *isRefused = true;
            Answer(reason);
            return reason;
        }

        internal void Answer(in Value value)
        {
            using var scratch = Scratch.Begin();
            Native.tw_answer(raw, scratch.Value(value)).OrThrow();
        }

        /// <summary>Reads a key.</summary>
        public Value Get(string key)
        {
            using var scratch = Scratch.Begin();
            RawValue value;
            Native.tw_call_get(raw, scratch.Text(key), &value).OrThrow();
            return Value.From(value);
        }

        /// <summary>Writes a key.</summary>
        public void Set(string key, Value value)
        {
            using var scratch = Scratch.Begin();
            Native.tw_call_set(raw, scratch.Text(key), scratch.Value(value)).OrThrow();
        }

        /// <summary>Reads from the agent's memory.</summary>
        public Value Recall(string name)
        {
            using var scratch = Scratch.Begin();
            RawValue value;
            Native.tw_call_recall(raw, scratch.Text(name), &value).OrThrow();
            return Value.From(value);
        }

        /// <summary>Writes to the agent's memory.</summary>
        public void Remember(string name, Value value)
        {
            using var scratch = Scratch.Begin();
            Native.tw_call_remember(raw, scratch.Text(name), scratch.Value(value)).OrThrow();
        }

        /// <summary>Gives an event's payload, or true if it has none, or nil if it has not come.</summary>
        public Value Event(string name)
        {
            using var scratch = Scratch.Begin();
            RawValue value;
            Native.tw_call_event(raw, scratch.Text(name), &value).OrThrow();
            return Value.From(value);
        }

        /// <summary>Sends an event to this agent, or to its group.</summary>
        public void Emit(string name, Value payload = default, bool toGroup = false)
        {
            using var scratch = Scratch.Begin();
            Native.tw_call_emit(raw, scratch.Text(name), scratch.Value(payload), toGroup.ToFlag()).OrThrow();
        }

        /// <summary>Gives the profile that the agent was spawned with.</summary>
        public Value Profile()
        {
            RawValue value;
            Native.tw_call_profile(raw, &value).OrThrow();
            return Value.From(value);
        }

        /// <summary>Gives the agent's time, and the length of this tick, in seconds.</summary>
        public (double Time, double Dt) Clock()
        {
            Native.tw_call_clock(raw, out double time, out double dt).OrThrow();
            return (time, dt);
        }

        /// <summary>Gives a number from 0 up to 1, from the agent's own luck.</summary>
        public double Random()
        {
            Native.tw_call_random(raw, out double number).OrThrow();
            return number;
        }

        /// <summary>Issues a command from an action. While it gives Running, issue it again on the next tick.</summary>
        public Status Command(string name, IReadOnlyList<Value>? args = null)
        {
            using var scratch = Scratch.Begin();
            RawValue list = Value.List(args ?? Array.Empty<Value>()).ToRaw(scratch, 0);
            Native.tw_call_command(raw, scratch.Text(name), (RawValue*)list.Pointer, list.Count, out Status status).OrThrow();
            return status;
        }
    }
}
