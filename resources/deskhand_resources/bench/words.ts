<?xml version="1.0" encoding="utf-8"?>
<TS version="2.1" language="de_DE">
  <context><name>Basket</name><message><source>Your basket is empty</source><translation type="unfinished"/></message></context>
  <context><name>Checkout</name><message><source>Pay now</source><translation type="unfinished"/></message></context>
  <context><name>Delivery</name><message><source>Choose a day</source><translation type="unfinished"/></message></context>
  <context><name>Greeting</name><message><source>Good morning</source><translation type="unfinished"/></message></context>
  <context><name>Invoice</name><message><source>Amount due</source><translation type="unfinished"/></message></context>
  <context><name>Profile</name><message><source>Change your picture</source><translation type="unfinished"/></message></context>
  <context><name>Returns</name><message><source>Print a label</source><translation type="unfinished"/></message></context>
  <context><name>Search</name><message><source>Nothing was found</source><translation type="unfinished"/></message></context>
</TS>
