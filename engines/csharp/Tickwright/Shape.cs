#nullable enable
namespace Tickwright
{
    internal enum Form { Rectangle, Circle, Line, Label }

    /// <summary>Part of a picture of the game, for the editor and the recorder. Colours are 0xRRGGBB.</summary>
    public struct Shape
    {
        private RawShape raw;
        private string? text;

        private Shape(Form form, float x, float y, uint colour)
        {
            raw = new RawShape { Form = form, X = x, Y = y, Colour = colour };
            text = null;
        }

        /// <summary>Makes a rectangle round a centre.</summary>
        public static Shape Rectangle(float x, float y, float width, float height, uint colour) =>
            new Shape(Form.Rectangle, x, y, colour) { raw = { X2 = width, Y2 = height } };

        /// <summary>Makes a circle round a centre.</summary>
        public static Shape Circle(float x, float y, float radius, uint colour) =>
            new Shape(Form.Circle, x, y, colour) { raw = { Size = radius } };

        /// <summary>Makes a line between two points.</summary>
        public static Shape Line(float x, float y, float toX, float toY, float width, uint colour) =>
            new Shape(Form.Line, x, y, colour) { raw = { X2 = toX, Y2 = toY, Size = width } };

        /// <summary>Makes words round a centre.</summary>
        public static Shape Label(float x, float y, string words, float height, uint colour) =>
            new Shape(Form.Label, x, y, colour) { raw = { Size = height }, text = words };

        /// <summary>Gives a copy on which a click watches the agent that has this entity.</summary>
        public Shape OfAgent(ulong entity)
        {
            Shape copy = this;
            copy.raw.IsActor = Flag.Yes;
            copy.raw.Entity = entity;
            return copy;
        }

        internal unsafe RawShape ToRaw(Scratch scratch)
        {
            RawShape made = raw;
            made.Text = scratch.Text(text);
            return made;
        }
    }
}
