#include "input.h"

#include <box2d/box2d.h>

static void add_wall(b2World &world, b2Vec2 from, b2Vec2 to)
{
    const b2BodyDef definition;
    b2EdgeShape edge;
    edge.SetTwoSided(from, to);
    world.CreateBody(&definition)->CreateFixture(&edge, 0);
}

int main()
{
    size_t length;
    const float *const sizes = reinterpret_cast<float *>(read_input(&length));
    b2World world(b2Vec2(0, -10));
    add_wall(world, {-14, 0}, {14, 0});
    add_wall(world, {-14, 0}, {-16, 50});
    add_wall(world, {14, 0}, {16, 50});
    for (size_t i = 0; i < length / sizeof *sizes; i++) {
        b2BodyDef definition;
        definition.type = b2_dynamicBody;
        definition.position.Set(i % 24 * 1.1F - 13 + sizes[i] / 9, 1 + i / 24 * 1.1F);
        b2PolygonShape box;
        b2CircleShape ball;
        box.SetAsBox(0.4F + sizes[i] / 10, 0.4F);
        ball.m_radius = 0.4F + sizes[i] / 10;
        world.CreateBody(&definition)
            ->CreateFixture(i % 3 ? static_cast<b2Shape *>(&box) : &ball, 1);
    }
    for (int step = 0; step < 240; step++)
        world.Step(1 / 60.0F, 8, 3);
    for (const b2Body *body = world.GetBodyList(); body; body = body->GetNext())
        printf("%a %a %a\n", body->GetPosition().x, body->GetPosition().y, body->GetAngle());
}
