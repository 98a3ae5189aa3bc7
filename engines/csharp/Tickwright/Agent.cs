#nullable enable
using System;

namespace Tickwright
{
    /// <summary>How a tick, or an action, has gone.</summary>
    public enum Status
    {
        /// <summary>It has ended well.</summary>
        Success,
        /// <summary>It has ended badly.</summary>
        Failure,
        /// <summary>It goes on at the next tick.</summary>
        Running,
        /// <summary>A mistake has stopped the agent. <see cref="Agent.Fault"/> says what.</summary>
        Fault,
    }

    /// <summary>One run of a task. It is plain data, so you can keep it in your own saved game.</summary>
    [Serializable]
    public struct TaskId
    {
        /// <summary>The entity of the agent that started it.</summary>
        public ulong Entity;
        /// <summary>Tells it from that agent's other runs.</summary>
        public ulong Id;
    }

    /// <summary>Names an agent. It can be copied, and using it once the agent has gone throws.</summary>
    public readonly unsafe struct Agent
    {
#pragma warning disable CS0169 // Only the library reads them.
        private readonly ulong runtime;
        private readonly ulong id;
#pragma warning restore CS0169

        /// <summary>Ticks it. `seconds` is the game time since its last tick.</summary>
        public Status Tick(double seconds)
        {
            Native.tw_tick(this, seconds, out Status status).OrThrow();
            return status;
        }

        /// <summary>Stops whatever is running, with its clean-up.</summary>
        public void Halt() => Native.tw_halt(this).OrThrow();

        /// <summary>Tells it that its turn has ended, in a game of turns.</summary>
        public void EndTurn() => Native.tw_end_turn(this).OrThrow();

        /// <summary>Makes it as it was when spawned, which also clears a fault.</summary>
        public void Reset() => Native.tw_reset(this).OrThrow();

        /// <summary>Halts it, and takes it away.</summary>
        public void Despawn() => Native.tw_despawn(this).OrThrow();

        /// <summary>Moves it to a group, or out of all with 0.</summary>
        public void SetGroup(ulong group) => Native.tw_set_group(this, group).OrThrow();

        /// <summary>Reads a key.</summary>
        public Value Get(string key)
        {
            using var scratch = Scratch.Begin();
            RawValue value;
            Native.tw_get(this, scratch.Text(key), &value).OrThrow();
            return Value.From(value);
        }

        /// <summary>Writes a key.</summary>
        public void Set(string key, Value value)
        {
            using var scratch = Scratch.Begin();
            Native.tw_set(this, scratch.Text(key), scratch.Value(value)).OrThrow();
        }

        /// <summary>Sends it an event.</summary>
        public void Emit(string name, Value payload = default)
        {
            using var scratch = Scratch.Begin();
            Native.tw_emit(this, scratch.Text(name), scratch.Value(payload)).OrThrow();
        }

        /// <summary>Ends a task well. It throws if that has already ended or been cancelled.</summary>
        public void Complete(TaskId task, Value result = default)
        {
            using var scratch = Scratch.Begin();
            Native.tw_complete(this, task, scratch.Value(result)).OrThrow();
        }

        /// <summary>Ends a task badly. It throws if that has already ended or been cancelled.</summary>
        public void Fail(TaskId task, string reason)
        {
            using var scratch = Scratch.Begin();
            Native.tw_fail(this, task, scratch.Text(reason)).OrThrow();
        }

        /// <summary>Says what has stopped it, or gives null.</summary>
        public string? Fault()
        {
            Native.tw_fault(this, out IntPtr text).OrThrow();
            return text.ToText();
        }

        /// <summary>Has it keep a trace of each tick, or not.</summary>
        public void SetTracing(bool isOn) => Native.tw_set_tracing(this, isOn.ToFlag()).OrThrow();

        /// <summary>Gives its latest traced tick, in words for people.</summary>
        public string Trace()
        {
            Native.tw_trace(this, out IntPtr text).OrThrow();
            return text.ToText() ?? "";
        }

        /// <summary>Chooses it for a recorder that keeps only chosen agents.</summary>
        public void SetRecorded(bool isRecorded) => Native.tw_set_recorded(this, isRecorded.ToFlag()).OrThrow();

        /// <summary>Says whether the editor has paused it, so that ticking it does nothing.</summary>
        public bool IsPaused()
        {
            Native.tw_is_paused(this, out Flag isPaused).OrThrow();
            return isPaused != Flag.No;
        }

        /// <summary>Has the editor watch it.</summary>
        public void Select() => Native.tw_select(this).OrThrow();
    }
}
