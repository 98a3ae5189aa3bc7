#include <chrono>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "tickwright.hpp"

int main(int count, char **arguments) try {
    tickwright::Api api("house");
    api.intent("knock(times: integer)", "Knocks on the door.",
               [](tickwright::Call &call) { std::cout << "knock " << call.arg(0).as_number() << std::endl; });

    tickwright::Runtime runtime(api, "ai", /* watches */ true);
    tickwright::Agent visitor = runtime.spawn("door", /* entity */ 1, /* seed */ 1);
    if (count > 1) runtime.listen(arguments[1], std::getenv("TICKWRIGHT_TOKEN"));

    for (;;) {
        visitor.tick(0.05);
        runtime.update();
        while (auto line = runtime.next_log()) std::cout << *line << std::endl;
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
} catch (const tickwright::Error &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
