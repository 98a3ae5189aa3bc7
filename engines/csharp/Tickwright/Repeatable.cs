#nullable enable
using System;
using System.Collections.Generic;

namespace Tickwright
{
    /// <summary>A game that can be played again from a seed, which the editor can rewind and the lab can play.</summary>
    public interface IRepeatable
    {
        /// <summary>The sides that a tree can play, at most 8. Each is played by the tree of its name, by default.</summary>
        IReadOnlyList<string> Roles { get; }

        /// <summary>The game time of one step.</summary>
        double StepSeconds { get; }

        /// <summary>Sets up a new game, and spawns its agents. There is a player for each role.</summary>
        void Restart(Agents agents, ulong seed, IReadOnlyList<Player> players);

        /// <summary>Ticks the agents, moves the world on, and says how the game stands.</summary>
        void Step(Agents agents, Standing standing);
    }

    /// <summary>Who plays a role. Spawn its agents with these.</summary>
    public readonly struct Player
    {
        internal Player(string tree, Value profile)
        {
            Tree = tree;
            Profile = profile;
        }

        /// <summary>The name of its tree.</summary>
        public string Tree { get; }

        /// <summary>What its scripts see as `ctx.profile`.</summary>
        public Value Profile { get; }
    }

    /// <summary>Where a step says how the game stands. The default one takes it all in and keeps nothing.</summary>
    public readonly unsafe ref struct Standing
    {
        private readonly RawStanding* raw;

        internal Standing(RawStanding* raw) => this.raw = raw;

        /// <summary>Gives a hash of all that changes in the game, by which a rewind is checked.</summary>
        public void SetHash(ulong hash)
        {
            if (raw != null) raw->Hash = hash;
        }

        /// <summary>Gives a role's score.</summary>
        public void SetScore(int role, double score)
        {
            if ((uint)role >= RawStanding.MostRoles) throw new ArgumentOutOfRangeException(nameof(role));
            if (raw != null) raw->Scores[role] = score;
        }

        /// <summary>Ends the game. `winners` has a bit for each role that has won.</summary>
        public void End(uint winners, bool isDraw = false)
        {
            if (raw == null) return;
            raw->IsOver = Flag.Yes;
            raw->IsDraw = isDraw.ToFlag();
            raw->Winners = winners;
        }
    }
}
