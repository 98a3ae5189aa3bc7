#nullable enable
using System;

namespace Tickwright
{
    /// <summary>A call into the library has failed. An agent's fault is not one of these: it is a <see cref="Status"/>.</summary>
    public sealed class TickwrightException : Exception
    {
        internal TickwrightException(string message) : base(message) { }
    }
}
