//! Lets the editor attach, and shows it the game.

use tickwright_runtime::attach::Link;
use tickwright_runtime::picture::{Colour, Picture, Shape};

use crate::agents::{Agent, with_agent};
use crate::boundary::{In, Out, Result, Text, guarded};
use crate::handles::Handle;
use crate::host::{Instance, with_runtime};

#[repr(C)]
struct CShape {
    form: i32,
    colour: u32,
    at: [f32; 2],
    second: [f32; 2],
    size: f32,
    is_actor: u8,
    entity: u64,
    text: Text,
}

impl CShape {
    fn to_shape(&self) -> Result<Shape> {
        let text = self.text.optional("text")?;
        let mut shape = match self.form {
            0 => Shape::rectangle(self.at, self.second),
            1 => Shape::circle(self.at, self.size),
            2 => Shape::line([self.at, self.second], self.size),
            3 => Shape::text(self.at, text.unwrap_or_default(), self.size),
            other => return Err(format!("{other} is not a form of shape").into()),
        };
        let [_, red, green, blue] = self.colour.to_be_bytes();
        shape.colour = Colour::Rgb(red, green, blue);
        shape.tooltip = text.map(str::to_owned);
        shape.actor = usize::try_from(self.entity).ok().filter(|_| self.is_actor != 0);
        Ok(shape)
    }
}

#[unsafe(no_mangle)]
extern "C" fn tw_listen(
    runtime: Handle,
    address: Text,
    token: Text,
    is_open: bool,
    out_port: Out<u16>,
) -> bool {
    let listen = |instance: &mut Instance| {
        instance.check_own()?;
        let address = address.get("address")?;
        let token = token.get("token")?;
        let listen = if is_open { Link::listen_openly } else { Link::listen };
        let link = listen(address, token, &instance.runtime).map_err(|why| {
            format!("cannot listen on {address}: {why}")
                .replace("use `Link::listen_openly`", "say that it is open")
        })?;
        out_port.put(instance.link.insert(link).address().port());
        Ok(())
    };
    guarded(|| with_runtime(runtime, listen))
}

#[unsafe(no_mangle)]
extern "C" fn tw_is_paused(agent: Agent, out: Out<bool>) -> bool {
    with_agent(agent, |instance, id| {
        out.put(instance.runtime.is_paused(id));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_select(agent: Agent) -> bool {
    with_agent(agent, |instance, id| {
        instance.check_own()?;
        instance
            .link
            .as_mut()
            .ok_or("no editor can be attached; call `tw_listen` first")?
            .select(id);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tw_show(
    runtime: Handle,
    width: f32,
    height: f32,
    shapes: In<CShape>,
    count: usize,
) -> bool {
    let show = |instance: &mut Instance| {
        // SAFETY: the count came with it.
        let shapes = unsafe { shapes.slice(count, "shapes") }?;
        let mut drawn = Ok(());
        instance.runtime.show(|| {
            let all = shapes.iter().map(CShape::to_shape).collect::<Result<Vec<_>>>();
            Picture::new([width, height])
                .layer("game", all.map_err(|why| drawn = Err(why)).unwrap_or_default())
        });
        drawn
    };
    guarded(|| with_runtime(runtime, show))
}
