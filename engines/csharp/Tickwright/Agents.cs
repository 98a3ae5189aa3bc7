#nullable enable
namespace Tickwright
{
    /// <summary>The agents of a runtime. A <see cref="Runtime"/> is one, and a repeatable game's methods are given one.</summary>
    public unsafe class Agents
    {
        internal Agents() { }

        internal ulong Handle { get; set; }

        /// <summary>
        /// Starts a tree for an entity, which is your own id and must be unique. Agents of one group share keys and
        /// events, and 0 is no group. The name is for the editor, and the profile is the scripts' `ctx.profile`.
        /// </summary>
        public Agent Spawn(string tree, ulong entity, ulong seed, ulong group = 0, string? name = null, Value profile = default)
        {
            using var scratch = Scratch.Begin();
            var spawning = new RawSpawning
            {
                Tree = scratch.Text(tree),
                Entity = entity,
                Seed = seed,
                Group = group,
                Name = scratch.Text(name),
                Profile = profile.Kind == ValueKind.Nil ? null : scratch.Value(profile),
            };
            Native.tw_spawn(Handle, &spawning, out Agent agent).OrThrow();
            return agent;
        }

        /// <summary>Finds an agent by its entity, as you must after loading a saved game.</summary>
        public Agent Find(ulong entity)
        {
            Native.tw_find(Handle, entity, out Agent agent).OrThrow();
            return agent;
        }

        /// <summary>Ticks every agent against the game as it was, and then applies their intents and tasks.</summary>
        public void TickAll(double seconds) => Native.tw_tick_all(Handle, seconds).OrThrow();
    }
}
